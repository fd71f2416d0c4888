// This marker's rows of marks-NAME.csv, and undo. A row that the grader has read has an `id`.

let marker = "";
const undoSteps = [];

const ownKey = (kind, ...parts) => JSON.stringify([kind, marker.toLowerCase(), ...parts]);
const isRubric = (row) => row.question.endsWith(" rubric");
const isOwn = (row) => Boolean(row.saved) && row.marker.toLowerCase() === marker.toLowerCase();
const isTakenBack = (row) => !row.answer && !isRubric(row);
const subjectOf = (row) => JSON.stringify([row.student, row.question, isRubric(row) && row.reason]);
const rowKey = (row) => ownKey("row", subjectOf(row));
const SUBJECTS = new Map([...CRITERIA, ...ITEMS].map((subject) => [subjectOf(subject), subject]));

/** As records.same_answer. */
function sameAnswer(stamp, other) {
  const parts = other.split("-");
  return stamp.split("-").some((part, index) => part === parts[index]);
}

/** Whether a row in the browser is about something that is on the page, and is unchanged. */
function stillApplies(row) {
  if (isTakenBack(row)) return QUESTIONS.has(row.question) || /^(total|accept)$/.test(row.question);
  const subject = SUBJECTS.get(subjectOf(row));
  return Boolean(subject) && (isRubric(row) || sameAnswer(row.answer, subject.stamp));
}

/** Every row of this marker's, by its key: the later of the one in the page and the one kept. */
const ownRows = cached(() => {
  const stored = keptOfKind("row").map(([, row]) => row);
  const rows = new Map();
  for (const row of [...Object.values(PAGE.rows), ...stored.filter(stillApplies)].filter(isOwn)) {
    const key = rowKey(row);
    if (!rows.has(key) || rows.get(key).saved < row.saved) rows.set(key, row);
  }
  return rows;
});

/** The rows about a subject, as the grader will find them once this marker's file is in. */
function rowsAbout(subject) {
  const filed = subject.rows.filter((row) => !isOwn(row) || ownRows().get(rowKey(row)).id);
  const own = ownRows().get(rowKey(subject));
  return own && !own.id && !isTakenBack(own) ? [...filed, own] : filed;
}

/** Those that nobody has overruled, as settling.standing. */
function standing(rows) {
  const left = rows.filter((row) => !rows.some((other) => other.overrules.includes(row.id)));
  return left.length ? left : rows;
}

const lastSave = () => kept.get(ownKey("saved")) ?? "";
const unsavedRows = () => [...ownRows().values()].filter((row) => !row.id && row.saved > lastSave());

/** The time, or later than all of this marker's rows if the clock is behind them. */
function now() {
  const times = [lastSave(), ...[...ownRows().values()].map((row) => row.saved)];
  const latest = Math.max(...times.map((time) => Date.parse(time) || 0));
  return new Date(Math.max(Date.now(), latest + 1)).toISOString();
}

/** This marker's word on a subject. It overrules the other rows, which the page is showing. */
function newRow(subject, said) {
  const others = subject.rows.filter((row) => !isOwn(row) || rowKey(row) !== rowKey(subject));
  const before = ownRows().get(rowKey(subject))?.overrules ?? [];
  const overrules = [...before, ...others.map((row) => row.id), ...(said.overrules ?? [])];
  return {
    student: subject.student,
    question: subject.question,
    points: said.points ?? null,
    reason: said.reason ?? subject.reason ?? "",
    criteria: said.criteria ?? null,
    answer: subject.stamp ?? "",
    overrules: [...new Set(overrules)],
    marker,
    code: subject.work?.code,
  };
}

function takenBack({ student, question }) {
  const nothing = { points: null, reason: "", criteria: null, answer: "", overrules: [] };
  return { student, question, ...nothing, marker };
}

const keepRow = (row, saved) => keep(rowKey(row), { ...row, id: undefined, saved });

/**
 * Make one change that can be undone: `rows` are kept, and so are the `[key, value]` of `values`.
 * A row's `otherwise` is what undoes it if there was none before, in place of taking it back.
 */
function change(item, rows, values = []) {
  const time = now();
  const step = { item, time, rows: [], values: values.map(([key]) => [key, kept.get(key)]) };
  for (const { otherwise, ...row } of rows) {
    const before = ownRows().get(rowKey(row)) ?? otherwise ?? takenBack(row);
    step.rows.push({ row, before, stored: kept.get(rowKey(row)) });
  }
  for (const { row } of step.rows) keepRow(row, time);
  for (const [key, value] of values) keep(key, value);
  undoSteps.push(step);
}

/** Undo the last change, but for rows that another tab has changed since. Returns that step. */
function undoChange() {
  const step = undoSteps.pop();
  if (!step) return undefined;
  const said = (row) => JSON.stringify([row?.points, row?.reason, row?.criteria]);
  const time = now();
  for (const { row, before, stored } of step.rows) {
    if (said(kept.get(rowKey(row))) !== said(row)) continue;
    // Once a file has the change, only a later row can undo it.
    if (step.time > lastSave()) keep(rowKey(row), stored);
    else keepRow(before, time);
  }
  for (const [key, value] of step.values) keep(key, value);
  return step;
}

/** Move the rows of work that has another name in this page, as when a second file has come. */
function followRenamedWork() {
  const works = new Map(PAGE.works.map((work) => [work.code, work]));
  const filed = Object.values(PAGE.rows).filter(isOwn);
  for (const [key, row] of keptOfKind("row")) {
    const student = works.get(row.code)?.student ?? row.student;
    if (!isOwn(row) || student === row.student) continue;
    if (filed.some((other) => rowKey(other) === key && other.saved >= row.saved)) continue;
    const time = now();
    keepRow({ ...row, student }, time);
    keepRow(takenBack(row), time);
  }
}

function signIn(name) {
  if (name.toLowerCase() !== marker.toLowerCase()) undoSteps.length = 0;
  marker = name;
  keepSetting("marker", name);
  followRenamedWork();
}

// What a marker can do to an item, and the key for each.

const DIGITS = [..."123456789"];
const LETTERS = [..."qwertyioghjvdz"]; // for criteria beyond the ninth, and then for comments
const OFFER_KEYS = [..."klm"];

const whose = (row) => (isOwn(row) ? "you" : row.marker || row.file);
const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const takesPoints = (item) => item.question !== "" && item.question !== "accept";
const criterionKey = (index) => [...DIGITS, ...LETTERS][index];
const commentKeys = (item) => LETTERS.slice(Math.max(item.asked.criteria.length - DIGITS.length, 0));
const giveMark = (item, mark, values) => change(item, [rowFor(item, mark)], values);

/** The grader's own mark, with the message that the student would have had. */
function provisionalMark(item) {
  const mark = !item.asked.written && block(item.work.code).marks[item.question];
  return mark && { points: mark.points, ticks: null, comments: [oneLine(mark.message)] };
}

/** The mark that a change starts from. */
function markToChange(item) {
  const ticks = item.asked.written ? [] : null;
  return stateOf(item).mark ?? { points: 0, ticks, comments: [] };
}

/** Its comments, without the grader's message, which went with the grader's points. */
function commentsToKeep(item) {
  const message = provisionalMark(item)?.comments?.[0];
  return markToChange(item).comments.filter((text) => text !== message);
}

function takeBack(item) {
  const own = rowsAbout(item).filter(isOwn);
  if (own.length) change(item, own.map(takenBack));
  return own.length > 0;
}

/** Unticking the last thing leaves an answer unmarked: a zero is always given on purpose. */
function giveOrTakeBack(item, mark) {
  const empty = !mark.points && !mark.ticks?.length && !mark.comments.length;
  if (empty && rowsAbout(item).every(isOwn)) takeBack(item);
  else giveMark(item, mark);
}

function ticksWhere(item, isMet) {
  const all = [...rubricOf(item.asked)].map(([text, { points }]) => [text, points]);
  return all.filter(([text]) => isMet(text));
}

function toggleCriterion(item, { text }) {
  const mark = markToChange(item);
  const met = new Set(mark.ticks?.map(([ticked]) => ticked));
  const ticks = ticksWhere(item, (each) => met.has(each) !== (each === text));
  const points = within(tickedPoints(ticks) + extraOf(mark, item.asked), item.asked);
  giveOrTakeBack(item, { ...mark, ticks, points });
}

function giveAll(item, met) {
  const { asked } = item;
  const ticks = asked.written ? ticksWhere(item, () => met) : null;
  const points = ticks ? within(tickedPoints(ticks), asked) : Number(met) * asked.points;
  giveMark(item, { points, ticks, comments: commentsToKeep(item) });
}

function givePoints(item, points) {
  giveMark(item, { ...markToChange(item), points, comments: commentsToKeep(item) });
}

/** Without criteria to tick, a comment waits for the points, or it would give a zero. */
function takesComments(item) {
  const { mark, disputed } = stateOf(item);
  return Boolean(mark) || (Boolean(item.asked.written) && !disputed);
}

function addComment(item, text) {
  const mark = markToChange(item);
  const comments = [...new Set([...mark.comments, text])];
  giveMark(item, { ...mark, comments }, [keptComment(item, text)]);
}

function toggleComment(item, text) {
  const mark = markToChange(item);
  if (!mark.comments.includes(text)) return addComment(item, text);
  return giveMark(item, { ...mark, comments: mark.comments.filter((each) => each !== text) });
}

function setWorth(item, criterion, points) {
  const otherwise = newRow(criterion, { points: worth(criterion).points });
  change(item, [{ ...newRow(criterion, { points }), otherwise }]);
}

/** The ways of settling an item with one key, each with a `label` and a function to `take` it. */
function offersFor(item) {
  const { said, disputed, done } = stateOf(item);
  const offer = (label, mark) => ({ label, mark, take: () => giveMark(item, mark) });
  if (item.question === "accept") {
    const row = newRow(item, { overrules: item.doubts.map(({ key }) => key) });
    return done ? [] : [{ label: "Accept it as it stands", take: () => change(item, [row]) }];
  }
  if (disputed) {
    return said.map((row) => {
      const mark = markFrom(row, item.asked);
      return offer(`Take ${mark.points}, from ${whose(row)}`, mark);
    });
  }
  const offers = [];
  const provisional = provisionalMark(item);
  if (provisional) offers.push(offer(`Keep the grader's ${provisional.points}`, provisional));
  if (item.earlier) {
    const mark = markFrom({ ...item.earlier, criteria: null }, item.asked);
    offers.push(offer(`Keep the earlier ${mark.points}`, mark));
  }
  return offers;
}

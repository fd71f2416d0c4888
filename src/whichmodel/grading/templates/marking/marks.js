// What the rows come to. This follows settling.py, so that the page shows what `grade` will give.

const within = (points, question) => rounded(Math.min(Math.max(points, 0), question.points));
const differ = (numbers) => new Set(numbers).size > 1;

/** A criterion's points, and the rows that disagree on them, if any do. */
function worth(criterion) {
  const said = standing(rowsAbout(criterion));
  if (differ(said.map((row) => row.points))) return { points: criterion.points, disputed: said };
  return { points: said[0]?.points ?? criterion.points };
}

const rubrics = cached(() => {
  const rubric = (question) => new Map(question.criteria.map((each) => [each.text, worth(each)]));
  return new Map([...PAGE.questions, WHOLE_WORK].map((question) => [question, rubric(question)]));
});
const rubricOf = (question) => rubrics().get(question);

/** The ticked criteria of a row, as pairs of text and points, by the rubric as it now is. */
function ticksOf(row, question) {
  const rubric = rubricOf(question);
  const ticked = Object.entries(row.criteria ?? {});
  return ticked.map(([text, points]) => [text, rubric.get(text)?.points ?? points]);
}

const tickedPoints = (ticks) => sum(ticks.map(([, points]) => points));

function pointsOf(row, question) {
  const ticks = ticksOf(row, question);
  if (!ticks.length) return row.points;
  const then = sum(Object.values(row.criteria));
  const capped = row.points === question.points && question.points < then;
  return within(tickedPoints(ticks) + (capped ? 0 : row.points - then), question);
}

/** A row as the panel shows and changes it. `ticks` is null for a plain number. */
function markFrom(row, question) {
  return {
    points: pointsOf(row, question),
    ticks: row.criteria && ticksOf(row, question),
    comments: row.reason.split(/\r?\n/).filter(Boolean),
  };
}

/** An item's standing rows, its mark if they agree, and whether it needs nothing more. */
function stateOf(item) {
  const said = standing(rowsAbout(item));
  if (item.question === "accept") {
    const current = said.filter((row) => sameAnswer(row.answer, item.stamp));
    const accepted = ({ key }) => current.some((row) => row.overrules.includes(key));
    return { said, done: item.doubts.every(accepted) };
  }
  const disputed = differ(said.map((row) => pointsOf(row, item.asked)));
  if (disputed || !said.length) return { said, disputed, done: false };
  const rubric = rubricOf(item.asked);
  const ticked = said.flatMap((row) => Object.keys(row.criteria ?? {}));
  const mark = markFrom(said.find(isOwn) ?? said[0], item.asked);
  return { said, mark, done: !ticked.some((text) => rubric.get(text)?.disputed) };
}

/** The points that were given beyond the ticked criteria, or taken off them. */
function extraOf({ points, ticks }, question) {
  const ticked = tickedPoints(ticks ?? []);
  return !ticks || points === within(ticked, question) ? 0 : rounded(points - ticked);
}

function rowFor(item, { points, ticks, comments }) {
  const criteria = ticks && Object.fromEntries(ticks);
  return newRow(item, { points, criteria, reason: comments.join("\n") });
}

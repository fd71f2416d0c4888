// A marker's comments on a question, each written once and reused. A row has one on each line.

const commentKey = (item, text) => ownKey("comment", item.question, text);

/** Oldest first, so that each keeps its key. */
function commentsFor(item) {
  const all = keptOfKind("comment").filter(([key, { text }]) => key === commentKey(item, text));
  return all.map(([, comment]) => comment).sort((a, b) => a.order - b.order);
}

/** The key and value under which a comment is kept. */
function keptComment(item, text) {
  const key = commentKey(item, text);
  const order = (commentsFor(item).at(-1)?.order ?? 0) + 1;
  return [key, kept.get(key) ?? { text, order }];
}

/** The items on which this marker's row stands, each with that row and its comments. */
function ownMarks(items) {
  return items.flatMap((item) => {
    const rows = standing(rowsAbout(item)).filter(isOwn);
    return rows.map((row) => ({ item, row, comments: markFrom(row, item.asked).comments }));
  });
}

/** Offer again the comments that came in the page, as they do on another laptop. */
function recoverComments() {
  for (const { item, comments } of ownMarks(ITEMS.filter((each) => each.asked.written))) {
    for (const text of comments) {
      if (!kept.has(commentKey(item, text))) keep(...keptComment(item, text));
    }
  }
}

/** Reword a comment wherever this marker gave it, or delete it. Returns the number of answers. */
function rewordComment(item, old, text) {
  const rows = ownMarks(ITEMS.filter((other) => other.question === item.question))
    .filter(({ comments }) => comments.includes(old))
    .map(({ row, comments }) => {
      const lines = comments.map((line) => (line === old ? text : line)).filter(Boolean);
      return { ...row, reason: [...new Set(lines)].join("\n") };
    });
  const values = [[commentKey(item, old), undefined]];
  if (text) values.push([commentKey(item, text), { ...kept.get(commentKey(item, old)), text }]);
  change(item, rows, values);
  return rows.length;
}

/** What other markers have written on this question, to suggest while typing. */
function othersComments(item) {
  const rows = Object.values(PAGE.rows).filter((row) => row.question === item.question);
  return [...new Set(rows.flatMap((row) => markFrom(row, item.asked).comments))];
}

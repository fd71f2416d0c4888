// The data in the page, and the making of elements.

const byId = (id) => document.getElementById(id);
const block = (id) => JSON.parse(byId(id).textContent);

/** An element. Children that are strings become text, and those that are false are left out. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

/** An element with HTML that the grader made from Markdown, in which any tag was escaped. */
function rendered(tag, html, attributes = {}) {
  const made = element(tag, attributes);
  made.innerHTML = html;
  for (const heading of made.querySelectorAll("h1, h2, h3, h4, h5, h6")) {
    heading.replaceWith(element("h3", { class: heading.localName }, [...heading.childNodes]));
  }
  return made;
}

const keyCap = (key) => key && element("kbd", {}, key.toUpperCase());
const rounded = (points) => Math.round(points * 1e4) / 1e4;
const sum = (numbers) => rounded(numbers.reduce((total, each) => total + each, 0));

const PAGE = block("index");
const filedRows = (ids) => ids.map((id) => PAGE.rows[id]);
const QUESTIONS = new Map(PAGE.questions.map((question) => [question.name, question]));
const WHOLE_WORK = { name: "", points: PAGE.outOf, criteria: [] };

// A subject is what a row can be about: a criterion's points, or an item. It has the `student`
// and `question` of such a row, and the `rows` about it that the grader has read.
const CRITERIA = PAGE.questions.flatMap((question) =>
  question.criteria.map((criterion) =>
    Object.assign(criterion, {
      student: "*",
      question: `${question.name} rubric`,
      reason: criterion.text,
      rows: filedRows(criterion.rows),
      asked: question,
    }),
  ),
);
const ITEMS = PAGE.works.flatMap((work) =>
  work.items.map((item) =>
    Object.assign(item, {
      work,
      student: work.student,
      rows: filedRows(item.rows),
      asked: QUESTIONS.get(item.question) ?? WHOLE_WORK,
    }),
  ),
);

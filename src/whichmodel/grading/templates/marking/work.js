// The left side: the question, the answer, and what a marker needs beside it.

const openAnswers = new Set(); // they stay open from one student to the next

const titled = (title, ...body) => element("div", { class: "part" }, element("h2", {}, title), body);
const prose = (text) => element("p", { class: "answer" }, text);

function doubtsView(item) {
  // A dispute is shown in the panel, with each marker's mark.
  const doubts = item.asked.name ? [item.cause].filter(Boolean) : item.doubts.map((d) => d.reason);
  if (!doubts.length) return null;
  const lead = item.question ? "Or, in marks.csv: " : "To settle it: ";
  const remedy = (doubt) => element("p", {}, lead, rendered("span", doubt.remedy), ".");
  const reasons = doubts.map((reason) => element("p", {}, `Held: ${reason}.`));
  const remedies = item.asked.name ? [] : item.doubts.map(remedy);
  return withoutAnyone(element("div", { class: "warning" }, reasons, remedies));
}

function valuesView(pairs) {
  const pair = ([label, value]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, value));
  return element("dl", {}, pairs.map(pair));
}

/** The grader's figure or, if there is none or its run failed, the pictures in the question's cells. */
function figureView({ name }, content) {
  const drawn = content.figures[name] && picture(content.figures[name], "The student's figure");
  const own = sectionOf(content, name).filter((cell) => !cell.released);
  const pictures = own.flatMap((cell) => cell.outputs).filter(([kind]) => kind.startsWith("image/"));
  if (!pictures.length || (drawn && !content.failures.length)) return drawn && titled("Figure", drawn);
  const source = content.rerun ? "from their cells for this question" : "as saved in their notebook";
  return titled(
    `Figure, ${source}`,
    pictures.map((each) => picture(each, "A picture in the question's cells")),
    drawn
      ? folded("As the grader drew it", drawn)
      : element("p", { class: "note" }, `The grader's run drew nothing in “${name}”.`),
  );
}

function answerView({ asked, earlier }, content) {
  const { answer, points, message } = content.marks[asked.name] ?? {};
  const figure = asked.figure && figureView(asked, content);
  let view = prose(answer || "(none)");
  if (!asked.written) {
    view = valuesView([
      ["Read as", answer || "(none)"],
      ["The key", content.expected[asked.name] ?? "(not known)"],
      [`The grader gives ${points ?? 0} of ${asked.points}`, message ?? ""],
    ]);
  }
  const present = !asked.report && (figure || titled("Answer", view));
  const old = earlier && titled(
    `Before it changed, this had ${earlier.points} of ${asked.points}`,
    earlier.answer && !figure && prose(earlier.answer),
    earlier.reason && element("p", { class: "note" }, earlier.reason),
  );
  return element("div", { class: "pair" }, present, old);
}

function referencesView({ asked }, content) {
  const pairs = content.references[asked.name];
  return pairs && titled("The key, on this student's rows", valuesView(pairs));
}

function errorsView({ asked }, content) {
  const errors = content.errors.filter(({ question }) => question === asked.name || !question);
  return [
    failureView(content, asked.name),
    errors.length > 0 && titled("Errors when the grader ran it", errors.map(errorView)),
  ];
}

/** One automatic answer beside the key's. It opens to its cells. */
function automaticView(question, item, content) {
  const { name, number, points: outOf } = question;
  const points = content.points[name];
  const summary = element(
    "summary",
    { class: points === outOf ? "line" : "line lost" },
    element("span", {}, `${number}. ${name}`),
    element("span", {}, content.marks[name].answer || "(none)"),
    element("span", {}, content.expected[name]),
    element("span", {}, points === null ? "held" : `${points}/${outOf}`),
  );
  const details = element("details", { open: openAnswers.has(name) }, summary);
  details.ontoggle = () => {
    openAnswers[details.open ? "add" : "delete"](name);
    if (details.children.length > 1) return;
    details.append(withoutAuthor(sectionView(content, name), item.work));
  };
  return details;
}

function automaticViews(item, content) {
  const others = PAGE.questions.filter(
    (question) => !question.written && question !== item.asked && content.marks[question.name],
  );
  if (!others.length) return null;
  const heads = ["Question", "Their answer", "The key", "Points"];
  return titled(
    "Their automatic answers",
    element("div", { class: "line heads" }, heads.map((head) => element("span", {}, head))),
    others.map((question) => automaticView(question, item, content)),
  );
}

function workView(item) {
  const { asked, work } = item;
  const content = block(work.code);
  // A report's prompt stands in its notebook.
  const prompt = !asked.report && asked.prompt && rendered("div", asked.prompt, { class: "text prompt" });
  const [values, errors] = [referencesView(item, content), errorsView(item, content)];
  const automatic = automaticViews(item, content);
  let parts;
  if (asked.report || asked === WHOLE_WORK) {
    const earlier = item.earlier && answerView(item, content);
    parts = [earlier, values, errors, automatic, titled("The notebook", notebookView(content))];
  } else {
    const cells = titled("Their cells for this question", sectionView(content, asked.name));
    // The cell of an answer in words seldom adds to it, and the work that it speaks of does.
    const inWords = asked.written && !asked.figure;
    const rest = inWords ? [automatic, cells] : [cells, automatic];
    parts = [answerView(item, content), values, errors, rest];
  }
  return [prompt, doubtsView(item), withoutAuthor(element("div", {}, parts), work)].filter(Boolean);
}

// A notebook's cells. Their outputs are plain text and pictures, and nothing else.

const LONG_CELL = 600; // characters, beyond which a released cell is folded

function picture([kind, id], alt) {
  return element("img", { src: `data:${kind};base64,${block(id)}`, alt });
}

function outputView([kind, content]) {
  if (kind.startsWith("image/")) return picture([kind, content], "A picture in the notebook");
  return element("pre", { class: kind === "error" ? "output error" : "output" }, content);
}

function sourceView({ kind, source }) {
  if (kind === "markdown") return rendered("div", block(source), { class: "text" });
  return element("pre", { class: "code" }, block(source));
}

const folded = (summary, ...body) => element("details", {}, element("summary", {}, summary), body);

/** Where a cell has the outputs of both runs, the style sheet shows those that are chosen. */
function outputsView({ outputs, graderOutputs }) {
  if (!graderOutputs) return outputs.map(outputView);
  return [
    element("div", { class: "saved-run" }, outputs.map(outputView)),
    element("div", { class: "grader-run" }, graderOutputs.map(outputView)),
  ];
}

function cellView(cell) {
  let view = sourceView(cell);
  const isBrief = PAGE.project && cell.kind === "markdown";
  if (cell.released && (isBrief || block(cell.source).length > LONG_CELL)) {
    view = folded(`As released: ${view.textContent.trim().split("\n")[0].slice(0, 80)}`, view);
  }
  return element("div", { class: cell.released ? "cell released" : "cell" }, view, outputsView(cell));
}

function cellsView(content, cells, opening) {
  if (!cells.length) return element("p", { class: "note" }, "There are no cells to show.");
  const rerun = "The outputs are from the grader's own run of this notebook.";
  const note = content.rerun && element("p", { class: "note" }, rerun);
  return element("div", {}, note, opening, cells.map(cellView));
}

/** A project opens at the first cell that the student changed. */
function notebookView(content) {
  const first = PAGE.project ? content.cells.findIndex((cell) => !cell.released) : 0;
  if (first <= 0) return cellsView(content, content.cells);
  const whole = (cell) => element("div", { class: "cell" }, sourceView(cell), outputsView(cell));
  const brief = folded("As released: the setup and the brief", content.cells.slice(0, first).map(whole));
  return cellsView(content, content.cells.slice(first), element("div", { class: "cell" }, brief));
}

const errorView = ({ place, error }) => outputView(["error", place ? `${place}: ${error}` : error]);

/** What failed only for the grader. Errors that follow the first are folded, but for a question's. */
function failureView({ failures, cells }, name) {
  if (!failures.length) return null;
  const shown = failures.filter(({ question }, index) => !index || (name && question === name));
  const rest = failures.filter((failure) => !shown.includes(failure));
  const choice = element("input", { type: "checkbox", class: "run-choice" });
  return element(
    "div",
    { class: "warning" },
    element(
      "p",
      {},
      "The grader's run failed where the saved notebook shows no error. ",
      element("strong", { class: "saved-run" }, "You see the outputs that the student saved."),
      element("strong", { class: "grader-run" }, "You see the grader's run, which may lack plots."),
    ),
    shown.map(errorView),
    rest.length > 0 && folded(`${rest.length} more`, rest.map(errorView)),
    cells.some((cell) => cell.graderOutputs) && element("label", {}, choice, " Show the grader's run"),
  );
}

const sectionOf = (content, name) => (content.sections[name] ?? []).map((index) => content.cells[index]);

/** A question's cells, without the released ones that show nothing. */
function sectionView(content, name) {
  const cells = sectionOf(content, name);
  return cellsView(content, cells.filter((cell) => !cell.released || cell.outputs.length));
}

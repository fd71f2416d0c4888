// A notebook's cells. Their outputs are plain text and pictures, and nothing else.

const LONG_CELL = 600; // characters, beyond which a released cell is folded

function picture([kind, id], alt) {
  return element("img", { src: `data:${kind};base64,${block(id)}`, alt });
}

function outputView([kind, content]) {
  if (kind.startsWith("image/")) return picture([kind, content], "A picture in the notebook");
  return element("pre", { class: kind === "error" ? "output error" : "output" }, content);
}

function cellView({ kind, source, released, outputs }) {
  const text = block(source);
  let view =
    kind === "markdown"
      ? rendered("div", text, { class: "text" })
      : element("pre", { class: "code" }, text);
  if (released && text.length > LONG_CELL) {
    const opening = view.textContent.trim().split("\n")[0].slice(0, 80);
    view = element("details", {}, element("summary", {}, `As released: ${opening}`), view);
  }
  return element("div", { class: released ? "cell released" : "cell" }, view, outputs.map(outputView));
}

function cellsView(content, cells) {
  if (!cells.length) return element("p", { class: "note" }, "There are no cells to show.");
  const rerun = "The outputs are from the grader's own run of this notebook.";
  const note = content.rerun && element("p", { class: "note" }, rerun);
  return element("div", {}, note, cells.map(cellView));
}

const notebookView = (content) => cellsView(content, content.cells);

/** A question's cells, without the released ones that show nothing. */
function sectionView(content, name) {
  const cells = (content.sections[name] ?? []).map((index) => content.cells[index]);
  return cellsView(content, cells.filter((cell) => !cell.released || cell.outputs.length));
}

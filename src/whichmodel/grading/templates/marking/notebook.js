// A notebook's cells. Their outputs are plain text and pictures, and nothing else.

const LONG_CELL = 25; // lines, beyond which a released cell is folded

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
  if (released && kind === "code" && text.split("\n").length > LONG_CELL) {
    view = element("details", {}, element("summary", {}, "A cell as it was released"), view);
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

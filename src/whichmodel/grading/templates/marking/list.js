// The list of a question's answers, and the search in it.

const searchable = (text) => oneLine(text).normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The answer's words, or those of a report's notebook, and the ids if names are shown. */
function wordsOf({ asked, work }) {
  const content = block(work.code);
  const own = asked.report ? content.cells.filter((cell) => !cell.released) : [];
  const answer = element("p", {}, content.marks[asked.name]?.answer, own.map(sourceView));
  const ids = namesShown ? PAGE.names[work.code].ids : [];
  return [withoutAuthor(answer, work).textContent, ...ids].join(" ");
}

function lineView(item, choose) {
  const { said, mark, done } = stateOf(item);
  const cells = [
    element("button", { class: "quiet", onclick: () => choose(item) }, labelOf(item.work)),
    item.asked.name || "the whole work",
    done ? String(mark?.points ?? "accepted") : "left",
    said.map(whose).join(", "),
    mark && markInBrief(mark, item.asked),
  ];
  return element("tr", {}, cells.map((cell) => element("td", {}, cell)));
}

/** A search leaves the lines that have each of its words. Enter chooses the first. */
function listView(items, choose) {
  const lines = items.map((item) => lineView(item, choose));
  const count = element("span", { class: "note", role: "status" });
  let texts;
  const textOf = (line, index) =>
    searchable([...[...line.cells].map((cell) => cell.textContent), wordsOf(items[index])].join(" "));
  const search = element("input", {
    id: "search",
    autocomplete: "off",
    placeholder: namesShown
      ? "A name, an id, or words of an answer or a comment"
      : "Words of an answer or a comment. For a name or an id, close this and press N first",
    oninput: () => {
      texts ??= lines.map(textOf);
      const words = searchable(search.value).split(" ");
      lines.forEach((line, index) => (line.hidden = !words.every((w) => texts[index].includes(w))));
      count.textContent = `${lines.filter((line) => !line.hidden).length} of ${lines.length}`;
    },
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      event.stopPropagation();
      if (search.value) lines.find((line) => !line.hidden)?.querySelector("button").click();
    },
  });
  const heads = ["Student", "Question", "Points", "From", "Criteria and comments"];
  const head = element("tr", {}, heads.map((text) => element("th", {}, text)));
  const label = element("label", { for: "search" }, "Search");
  return [element("p", { class: "search" }, label, search, count), element("table", {}, head, lines)];
}

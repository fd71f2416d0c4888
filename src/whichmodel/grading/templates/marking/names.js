// Hiding whose work it is, wherever a name or an id stands in the text.

const HIDDEN = "[name]";
const SHORTEST_ID = 3; // a shorter one could not be told from the numbers and variables around it
const TYPED_ID = /(\bstudent_id\s*=\s*)(?:"[^"\n]+"|'[^'\n]+'|\d+)/g;
let namesShown = false;

const literal = (text) => text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");

/** Any of the patterns, but not inside a word or a number, nor as a function that is called. */
function anyOf(patterns, flags) {
  const longestFirst = [...patterns].sort((a, b) => b.length - a.length).join("|") || "(?!)";
  const [before, after] = [String.raw`(?<![\p{L}\p{N}]|\d\.)`, String.raw`(?![\p{L}\p{N}(]|\.\d)`];
  return new RegExp(`${before}(?:${longestFirst})${after}`, `gu${flags}`);
}

/** A function that hides these students. An id may have been typed in capitals, or with spaces. */
function maskFor(students, gap) {
  const ids = students.flatMap(({ ids }) => ids).filter((id) => id.length >= SHORTEST_ID);
  const anyId = anyOf(ids.map((id) => [...id].map(literal).join(gap)), "i");
  const anyWord = anyOf(students.flatMap(({ words }) => words), "");
  return (text) =>
    text.replace(TYPED_ID, `$1"${HIDDEN}"`).replace(anyId, HIDDEN).replace(anyWord, HIDDEN);
}

function masked(node, mask) {
  const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.data = mask(texts.currentNode.data);
  return node;
}

function withoutAuthor(node, work) {
  return namesShown ? node : masked(node, maskFor([PAGE.names[work.code]], " ?"));
}

/** For a doubt, which may name a classmate too. */
function withoutAnyone(node) {
  if (namesShown) return node;
  const text = node.textContent.toLowerCase();
  const isNamed = ({ ids, words }) =>
    [...ids, ...words].some((name) => text.includes(name.toLowerCase()));
  return masked(node, maskFor(Object.values(PAGE.names).filter(isNamed), ""));
}

function labelOf({ code, handle, people }) {
  if (!namesShown) return `Student ${code.slice(0, 5)}`;
  return people.length ? `${people.join(", ")} (${handle})` : handle;
}

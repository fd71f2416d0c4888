// The right side: the mark, the rubric and the comments. A control with `data-key` is worked by
// that key. `ui` has `act`, which makes a change and shows it; `settle`, which then goes on; and
// `say` and `edit`.

function keyButton(key, label, onclick, attributes = {}) {
  return element("button", { "data-key": key, onclick, ...attributes }, label, " ", keyCap(key));
}

function tickBox(id, key, checked, label, onchange) {
  const box = element("input", { type: "checkbox", id, checked, "data-key": key, onchange });
  return element("label", {}, box, keyCap(key), label);
}

/** A field for points. It takes a decimal comma, and refuses what is out of range. */
function pointsField(attributes, most, ui, use) {
  const field = element("input", { inputmode: "decimal", autocomplete: "off", ...attributes });
  field.classList.add("points");
  field.enter = () => {
    const text = field.value.trim().replace(",", ".");
    if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= most) {
      use(rounded(Number(text)));
      return true;
    }
    ui.say(`Not changed: the points must be a number from 0 to ${most}, and not “${field.value}”.`);
    field.value = field.defaultValue;
    return false;
  };
  return field;
}

function scoreView(item, { mark, disputed, done }, ui) {
  const { asked } = item;
  const extra = mark ? extraOf(mark, asked) : 0;
  const attributes = { id: "points", "data-key": "p", value: mark?.points, "aria-label": "Points" };
  let verdict = disputed ? "Markers disagree" : "Not marked";
  if (mark) verdict = done ? "Marked" : "Held by the rubric";
  if (extra) verdict += `, ${extra > 0 ? "+" : "−"}${Math.abs(extra)} by hand`;
  return element(
    "div",
    { class: "score" },
    pointsField(attributes, asked.points, ui, (points) => givePoints(item, points)),
    element("span", {}, `of ${asked.points}`),
    keyCap("p"),
    element("strong", { id: "verdict", class: done ? "done" : "left" }, verdict),
  );
}

/** A mark's criteria and comments, in a line. */
function markInBrief({ ticks, comments }, asked) {
  const numbers = ticks?.map(([text]) => asked.criteria.findIndex((c) => c.text === text) + 1);
  const met = numbers && `Met: ${numbers.filter(Boolean).join(", ") || "none"}.`;
  return [met, ...comments].filter(Boolean).join(" ");
}

function offersView(item, ui) {
  return offersFor(item).map(({ label, mark, take }, index) =>
    element(
      "div",
      { class: "offer" },
      keyButton(OFFER_KEYS[index], label, () => ui.settle(take)),
      mark && item.asked.written && element("small", {}, markInBrief(mark, item.asked)),
    ),
  );
}

/** The rows of other markers, which a change here would overrule. */
function othersView(item, { said, mark, disputed }) {
  const rows = rowsAbout(item).filter((row) => !said.includes(row) || !(disputed || isOwn(row)));
  return rows.map((row) => {
    const what = row.points === null ? "Accepted" : pointsOf(row, item.asked);
    const holds = said.includes(row) || row.points === null || what === mark?.points;
    const overruled = holds ? "" : ", overruled";
    return element("p", { class: "note" }, `${what} from ${whose(row)}${overruled}.`);
  });
}

function criterionView(item, mark, criterion, index, ui) {
  const { points, disputed } = rubricOf(item.asked).get(criterion.text);
  const met = Boolean(mark?.ticks?.some(([text]) => text === criterion.text));
  const toggle = () => ui.act(() => toggleCriterion(item, criterion));
  const attributes = {
    id: `worth-${index}`,
    value: disputed ? "" : points,
    "aria-label": `Points for criterion ${index + 1}, on every answer`,
  };
  const dispute = disputed?.map((row) => `${row.points} from ${whose(row)}`).join(", ");
  return element(
    "li",
    {},
    tickBox(`met-${index}`, criterionKey(index), met, rendered("span", criterion.html), toggle),
    pointsField(attributes, item.asked.points, ui, (value) => {
      setWorth(item, criterion, value);
      ui.say(`Criterion ${index + 1} is worth ${value} on every answer that has it.`);
    }),
    dispute && element("p", { class: "warning" }, `Its points are disputed: ${dispute}. Set them.`),
  );
}

function rubricView(item, { mark }, ui) {
  const { criteria, points } = item.asked;
  if (!criteria.length) return null;
  const total = tickedPoints(ticksWhere(item, () => true));
  const lines = criteria.map((each, index) => criterionView(item, mark, each, index, ui));
  const uneven = `The criteria add up to ${total}, and the question is out of ${points}.`;
  return [
    element("ul", { class: "ticks", "aria-label": "Criteria" }, lines),
    total !== points && element("p", { class: "warning" }, uneven),
  ];
}

function commentsView(item, { mark }, ui) {
  if (!takesComments(item)) return null;
  const own = commentsFor(item).map(({ text }) => text);
  const given = mark?.comments ?? [];
  const line = (text, index) => {
    const key = own.includes(text) && commentKeys(item)[index];
    const toggle = () => ui.act(() => toggleComment(item, text));
    const edit = { class: "quiet", "aria-label": `Edit: ${text}`, onclick: () => ui.edit(text) };
    return element(
      "li",
      {},
      tickBox(`comment-${index}`, key, given.includes(text), element("span", {}, text), toggle),
      own.includes(text) && element("button", edit, "Edit"),
    );
  };
  const field = element("input", {
    id: "comment",
    "data-key": "c",
    list: "suggestions",
    maxlength: 2000,
    autocomplete: "off",
    placeholder: "The student will see it",
  });
  field.enter = () => {
    if (oneLine(field.value)) addComment(item, oneLine(field.value));
    field.value = "";
    return true;
  };
  const suggestions = othersComments(item).filter((text) => !own.includes(text));
  return [
    element("label", { class: "new-comment" }, "Comment", keyCap("c"), field),
    element("datalist", { id: "suggestions" }, suggestions.map((value) => element("option", { value }))),
    element("ul", { class: "ticks", "aria-label": "Comments" }, [...new Set([...own, ...given])].map(line)),
  ];
}

function panelView(item, ui) {
  const state = stateOf(item);
  const hasOwn = rowsAbout(item).some(isOwn);
  const back = keyButton("x", "Take back", () => ui.act(() => takeBack(item)), { disabled: !hasOwn });
  if (!item.question) {
    return element("p", {}, "This cannot be settled on this page. The remedy is beside it.");
  }
  if (!takesPoints(item)) {
    const verdict = { id: "verdict", class: state.done ? "done" : "left" };
    const status = element("p", {}, element("strong", verdict, state.done ? "Accepted" : "Held"));
    return element("div", {}, status, othersView(item, state), offersView(item, ui), back);
  }
  const all = (key, label, met) => keyButton(key, label, () => ui.settle(() => giveAll(item, met)));
  const fullLabel = item.asked.written ? "All met" : "Full marks";
  const full = item.asked !== WHOLE_WORK && all("f", fullLabel, true); // not for work unread
  return element(
    "div",
    {},
    scoreView(item, state, ui),
    othersView(item, state),
    offersView(item, ui),
    element("div", { class: "buttons" }, full, all("0", "Zero", false), back),
    rubricView(item, state, ui),
    commentsView(item, state, ui),
  );
}

// Drawing the page after each change, and the keys and buttons that are always there.

let drawn = {}; // what the left side shows
let offered; // the question that the status line says Enter goes to

function say(text, group) {
  byId("status").textContent = text;
  offered = group;
}

const hasTyping = (target) => Boolean(target.enter) && target.value !== target.defaultValue;

function drawHeader() {
  const tab = (group) => {
    const left = countLeft(group);
    const attributes = {
      id: `group-${place.groups.indexOf(group)}`,
      "aria-current": group === place.group && "true",
      onclick: () => act(() => goToGroup(group)),
    };
    const count = element("span", { class: left ? "left" : "done" }, left ? `${left} left` : "done");
    return element("button", attributes, group.title, " ", count);
  };
  byId("groups").replaceChildren(...place.groups.map(tab));
  const [part, parts] = place.part;
  byId("who").textContent = parts > 1 ? `${marker}, part ${part} of ${parts}` : marker;
  byId("show-names").setAttribute("aria-pressed", namesShown);
  const unsaved = unsavedRows().length;
  byId("save-label").textContent = unsaved ? `Save ${unsaved} new` : "Save";
  byId("save").classList.toggle("primary", unsaved > 0);
}

function drawWork(item) {
  if (drawn.item === item && drawn.namesShown === namesShown) return;
  const pane = byId("work");
  const sameReport = drawn.item?.work === item.work && drawn.item.asked.report && item.asked.report;
  const top = drawn.item === item || sameReport ? pane.scrollTop : 0;
  pane.replaceChildren(...workView(item));
  pane.scrollTop = top;
  drawn = { item, namesShown };
}

function draw() {
  const { item, group } = place;
  const focused = document.activeElement;
  drawHeader();
  byId("nothing").textContent = "There is nothing to mark in this part of the class.";
  byId("nothing").hidden = Boolean(item);
  byId("work").hidden = byId("side").hidden = !item;
  if (!item) return;
  drawWork(item);
  const position = `(${group.items.indexOf(item) + 1} of ${group.items.length})`;
  byId("position").replaceChildren(labelOf(item.work), " ", element("small", {}, position));
  byId("panel").replaceChildren(panelView(item, { act, settle, say, edit: editComment }));
  byId("undo").disabled = !undoSteps.length;
  if (!focused.isConnected || focused === document.body || focused.disabled) {
    const same = byId(focused.id);
    (same && !same.disabled ? same : byId("work")).focus({ preventScroll: true });
  }
}

function act(action) {
  say("");
  action();
  draw();
}

/** Another question may be another marker's, so it is offered, and not gone to. */
function next() {
  if (goToNextLeft()) return;
  const group = nextUnfinished();
  const left = group
    ? `This question is done. “${group.title}” has ${countLeft(group)} left: Enter goes there.`
    : "Nothing is left.";
  say(unsavedRows().length ? `${left} Save your marks.` : left, group);
}

function goOn() {
  const group = offered;
  act(group ? () => goTo(firstLeft(group), group) : next);
}

function settle(action) {
  act(() => {
    const { item } = place;
    action();
    const { mark } = stateOf(item);
    say(`${labelOf(item.work)}: ${mark ? `${mark.points} of ${item.asked.points}` : "accepted"}.`);
    next();
  });
}

function undo() {
  const step = undoChange();
  if (step) goTo(step.item);
  say(step ? "Undone." : "There is nothing to undo.");
}

function editComment(old) {
  byId("edit-text").value = old;
  byId("edit").onsubmit = () =>
    act(() => {
      const count = rewordComment(place.item, old, oneLine(byId("edit-text").value));
      say(`Changed on ${count} ${count === 1 ? "answer" : "answers"}.`);
    });
  byId("edit").showModal();
}

function read(title, ...body) {
  byId("reader-title").textContent = title;
  byId("reader-body").replaceChildren(...body);
  byId("reader").showModal();
  byId("reader-body").focus();
  byId("reader-body").scrollTop = 0;
}

function showNotebook() {
  const { work } = place.item;
  const content = block(work.code);
  const view = element("div", {}, failureView(content), notebookView(content));
  read(labelOf(work), withoutAuthor(view, work));
}

function showList() {
  const choose = (item) => {
    byId("reader").close();
    act(() => goTo(item));
  };
  read(place.group.title, ...listView(place.group.items, choose));
  byId("search").focus();
}

function start(name, part) {
  say("");
  signIn(name);
  recoverComments();
  choosePart(part);
  draw();
}

function askWho() {
  const options = [new Option("All of them", "[1,1]")];
  for (let parts = 2; parts <= MOST_PARTS; parts++) {
    for (let part = 1; part <= parts; part++) {
      options.push(new Option(`Part ${part} of ${parts}`, `[${part},${parts}]`));
    }
  }
  byId("part").replaceChildren(...options);
  byId("part").value = JSON.stringify(place.part);
  byId("marker").value = marker;
  byId("through").checked = readsThrough();
  byId("through-choice").hidden = PAGE.questions.filter(({ report }) => report).length < 2;
  byId("sign-in").showModal();
}

/** By key: the button that does the same, if there is one, and what is done. */
const COMMANDS = new Map([
  ["enter", ["next", goOn]],
  ["arrowleft", ["previous", () => act(() => stepItem(-1))]],
  ["arrowright", ["following", () => act(() => stepItem(1))]],
  ["[", ["", () => act(() => stepGroup(-1))]],
  ["]", ["", () => act(() => stepGroup(1))]],
  ["u", ["undo", () => act(undo)]],
  ["s", ["save", () => act(() => say(`Saved ${saveFile()}. Put it beside marks.csv.`))]],
  ["n", ["show-names", () => act(() => (namesShown = !namesShown))]],
  ["b", ["show-notebook", showNotebook]],
  ["a", ["show-list", showList]],
  ["?", ["show-keys", () => byId("keys").showModal()]],
]);

/** Take what was typed in a field of the panel. Returns false if it is refused. */
function enterField(field) {
  const taken = field.enter();
  field.defaultValue = field.value;
  return taken;
}

function onFieldKey(event) {
  const field = event.target;
  if (event.key === "Escape") field.value = field.defaultValue;
  else if (event.key !== "Enter") return;
  event.preventDefault();
  say("");
  if (event.key === "Enter" && !enterField(field)) return field.select();
  byId("work").focus();
  draw();
}

function onKey(event) {
  if (event.isComposing || !place.item || document.querySelector("dialog[open]")) return;
  // Only the panel's fields count: that of a dialog may keep the focus for a moment after closing.
  if (event.target.enter) return onFieldKey(event);
  let key = event.key.toLowerCase();
  // Some keyboards need Alt or AltGr for a bracket.
  if ((event.ctrlKey || event.metaKey || event.altKey) && (event.metaKey || !"[]".includes(key))) {
    key = event.altKey || event.shiftKey ? undefined : { z: "u", s: "s" }[key];
  }
  if (key === "enter" && event.target.matches("button, summary")) return;
  const controls = [...byId("panel").querySelectorAll("[data-key]")];
  const control = controls.find(({ dataset }) => dataset.key === key);
  if (!control && !COMMANDS.has(key)) return;
  event.preventDefault();
  if (event.repeat && !key.startsWith("arrow")) return; // a key held down would mark unread answers
  if (!control) return COMMANDS.get(key)[1]();
  control.scrollIntoView({ block: "nearest" });
  if (!control.enter) return control.click();
  control.focus();
  control.select();
}

/** Draw once the marker is not typing or pressing a button, which drawing would replace. */
function drawWhenIdle() {
  const field = document.activeElement;
  const typing = hasTyping(field) || (field.enter && document.hasFocus());
  if (typing || document.querySelector("button:active, label:active")) setTimeout(drawWhenIdle, 100);
  else if (marker) draw();
}

function listen() {
  for (const [id, command] of COMMANDS.values()) if (id) byId(id).onclick = command;
  for (const button of document.querySelectorAll("[data-close]")) {
    button.onclick = () => button.closest("dialog").close();
  }
  for (const dialog of document.querySelectorAll("dialog")) {
    // The event comes a little after the closing, when the marker may already be typing points.
    dialog.onclose = () => {
      if (!marker) askWho();
      else if (!document.activeElement.enter) byId("work").focus({ preventScroll: true });
    };
  }
  byId("who").onclick = askWho;
  byId("sign-in").onsubmit = () => {
    keepSetting("through", byId("through").checked);
    start(oneLine(byId("marker").value), JSON.parse(byId("part").value));
  };
  addEventListener("keydown", onKey);
  // Leaving a field keeps what was typed. Leaving the window, to look something up, does not yet.
  byId("panel").addEventListener("focusout", ({ target }) => {
    if (!hasTyping(target) || !document.hasFocus()) return;
    enterField(target);
    setTimeout(drawWhenIdle);
  });
  // After a click, Enter goes on to the next answer and does not press the same button again.
  addEventListener("click", ({ detail, target }) => {
    const pressed = detail > 0 && target.closest("button, summary");
    if (pressed && !document.querySelector("dialog[open]")) byId("work").focus({ preventScroll: true });
  });
  addEventListener("beforeunload", (event) => {
    if (unsavedRows().length || hasTyping(document.activeElement)) event.preventDefault();
  });
}

async function openPage() {
  if (!ITEMS.length) {
    byId("nothing").textContent = "There is nothing to mark by hand, and no mark is held.";
    document.querySelector(".tools").hidden = true;
    return;
  }
  await openStorage(() => setTimeout(drawWhenIdle));
  listen();
  if (setting("marker")) start(setting("marker"), setting("part") ?? place.part);
  else askWho();
}

openPage();

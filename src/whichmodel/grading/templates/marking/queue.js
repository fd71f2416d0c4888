// Which answer is shown: the questions, this marker's part of the class, and what is left.

const MOST_PARTS = 6;
const HELD = "Held";
const place = { groups: [], group: undefined, item: undefined, part: [1, 1] };

const isLeft = (item) => !stateOf(item).done;
const inPart = (item) => item.work.seat % place.part[1] === place.part[0] - 1;
const placeKey = (item) => `${item.work.code} ${item.question}`;

/** A group for each question that is marked by hand, and one for all that is held. */
function choosePart(part) {
  place.part = part;
  const groups = PAGE.questions
    .filter((question) => question.written)
    .map((question) => ({
      title: question.report ? question.name : `${question.number}. ${question.name}`,
      items: ITEMS.filter((item) => item.asked === question && inPart(item)),
    }));
  const held = ITEMS.filter((item) => !item.asked.written || item.doubts.length);
  const rank = (item) => PAGE.questions.indexOf(item.asked);
  groups.push({ title: HELD, items: held.sort((a, b) => rank(a) - rank(b)) });
  place.groups = groups.filter((group) => group.items.length);
  keepSetting("part", place.part);

  place.group = place.item = undefined;
  if (place.groups.length) resume();
}

/** Go to where the marker was, unless that is marked and saved and something else is left. */
function resume() {
  const [title, key] = setting("place") ?? [];
  const group = place.groups.find((each) => each.title === title) ?? place.groups[0];
  const item = group.items.find((each) => placeKey(each) === key);
  const inHand = item && (isLeft(item) || unsavedRows().includes(ownRows().get(rowKey(item))));
  const unfinished = !inHand && [group, ...place.groups].find(countLeft);
  if (unfinished) goTo(firstLeft(unfinished), unfinished);
  else goTo(item ?? group.items[0], group);
}

const countLeft = (group) => group.items.filter(isLeft).length;
const firstLeft = (group) => group.items.find(isLeft) ?? group.items[0];

function goTo(item, preferred = place.group) {
  const group = [preferred, ...place.groups].find(({ items }) => items.includes(item));
  if (!group) return;
  Object.assign(place, { item, group });
  keepSetting("place", [group.title, placeKey(item)]);
}

/** Between the questions on a report, the notebook that is being read stays. */
function goToGroup(group) {
  const { asked, work } = place.item;
  const same = asked.report && group.items.find((item) => item.asked.report && item.work === work);
  goTo(same || firstLeft(group), group);
}

const beside = (list, one, step) => list.at((list.indexOf(one) + step) % list.length);
const stepItem = (step) => goTo(beside(place.group.items, place.item, step));
const stepGroup = (step) => goToGroup(beside(place.groups, place.group, step));

/** Whether a report is marked on all its questions before the next, so as to be read once. */
const readsThrough = () => setting("through") ?? true;

/** The next question with answers left. */
function nextUnfinished() {
  const here = place.groups.indexOf(place.group);
  return [...place.groups.slice(here + 1), ...place.groups.slice(0, here)].find(countLeft);
}

/** Otherwise it never goes on to another question, which may be another marker's. */
function goToNextLeft() {
  const through = place.item.asked.report && readsThrough() && place.group.title !== HELD;
  const items = through ? ITEMS.filter((item) => item.asked.report && inPart(item)) : place.group.items;
  const here = items.indexOf(place.item);
  const next = [...items.slice(here + 1), ...items.slice(0, here + 1)].find(isLeft);
  if (next) goTo(next);
  return Boolean(next);
}

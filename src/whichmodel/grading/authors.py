"""Whose work a file is, and what it is called in marks.csv."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from whichmodel.exercises import normalise_id
from whichmodel.grading.gradebook import Gradebook, Person, name_words
from whichmodel.grading.results import Doubt, Result
from whichmodel.grading.tables import as_id, loose_id


def spellings(known: str) -> set[str]:
    """How a student may type an id that the platform has. Of an address, its first part will do.

    That does not hold the other way round: ann@gmail.com need not be the student with login ann.
    """
    return {loose_id(known), loose_id(known.partition("@")[0])} - {""}


class Roster:
    """The people in the gradebook, if there is one."""

    def __init__(self, book: Gradebook | None) -> None:
        self.book = book
        self.people = {person.owner: person for person in reversed(book.people)} if book else {}
        self._exact, self._loose = defaultdict(list), defaultdict(list)
        for person in self.people.values():
            # Moodle's participant numbers are not ids that a student would know.
            ids = {*person.ids, *([person.owner] if book and book.platform == "Canvas" else [])}
            for known in {*ids, *(known.partition("@")[0] for known in ids)}:
                self._exact[known].append(person)
            for spelling in {spelling for known in ids for spelling in spellings(known)}:
                self._loose[spelling].append(person)

    def with_id(self, typed: str) -> list[Person]:
        return self._exact.get(normalise_id(typed)) or self._loose.get(loose_id(typed), [])


def find_authors(result: Result, roster: Roster, project: bool, named: Person | None) -> None:
    """The platform knows who handed a file in, so its word goes before the id typed in it.

    ``named`` is the instructor's word, which goes before both.
    """
    submission, typed = result.submission, result.record.student
    if not roster.book:
        return
    if named:
        result.authors = [named]
    elif submission.platform and not submission.owner.startswith("anon"):
        result.authors = _by_platform(result, roster, roster.book)
    elif not project:
        result.authors = _by_typed_id(result, roster, typed)
    if project and not roster.book.by_group:
        for member in _members(typed):
            found = _by_typed_id(result, roster, member)
            result.authors += [person for person in found if person not in result.authors]
    if not result.authors and not result.raised:
        result.raised.append(_unmatched(result, "it has no id to go by"))
    result.late |= any(re.search(r"(?i)\blate\b", person.status) for person in result.authors)


def _members(typed: str) -> list[str]:
    return list(filter(None, re.split("[,;&]", typed)))


def _by_platform(result: Result, roster: Roster, book: Gradebook) -> list[Person]:
    submission = result.submission
    folder = name_words(submission.name)
    if book.by_group:  # the number in the folder's name is then the group's own
        found = [person for person in book.people if name_words(person.group) == folder]
        why = f"nobody in the worksheet is in the group {submission.name!r}"
    else:
        person = roster.people.get(submission.owner)
        found = [person] if person else []
        why = f"nobody in the gradebook has {book.platform}'s id {submission.owner}"
        if person and book.platform == "Moodle" and not _same_name(folder, person):
            found = []
            why = (
                f"participant {submission.owner} is {person.name}, and not {submission.name}. "
                "If that is a group, the worksheet lacks its Group column"
            )
    if not found:
        result.raised.append(_unmatched(result, why))
    return found


def _same_name(folder: list[str], person: Person) -> bool:
    """Sites differ in how much of a name they show. In anonymous marking, the row's first cell."""
    row = name_words(person.name)
    anonymous = name_words(re.sub(r"\d+", "", person.row[0]))
    return set(row) <= set(folder) or set(folder) <= set(row) or folder == anonymous


def _by_typed_id(result: Result, roster: Roster, typed: str) -> list[Person]:
    found = roster.with_id(typed) if typed else []
    if typed and len(found) != 1:
        whose = "several people's" if found else "nobody's"
        doubt = _unmatched(result, f"the id {typed} is {whose} in the gradebook")
        if result.authors:  # a partner's id
            doubt = Doubt(
                "entry", doubt.reason, "correct it in the notebook, or accept", acceptable=True
            )
        result.raised.append(doubt)
        return []
    return found


def _unmatched(result: Result, why: str) -> Doubt:
    return Doubt("entry", why, f"say whose it is with `{as_id(result.submission.file)},author,,ID`")


def give_handles(results: list[Result], roster: Roster) -> None:
    """The typed id if it can mean nobody else, or else the author's login, or the file's name."""

    def candidates(result: Result) -> Iterable[str]:
        typed, authors = result.record.student, result.authors
        owners = roster.with_id(typed)
        if len(authors) < 2 and (owners == authors if owners else typed_ids[loose_id(typed)] == 1):
            yield "+".join(_members(typed))  # the list of doubts has commas between its names
        if len(authors) == 1:
            yield from (name for name in authors[0].ids if roster.with_id(name) == authors)
            yield from [authors[0].name] if result.absent else []
        if len(authors) > 1 and roster.book:
            members = "+".join(person.label for person in authors)
            yield result.submission.name if roster.book.by_group else members

    typed_ids = Counter(loose_id(result.record.student) for result in results)
    files = Counter(person.owner for result in results for person in result.authors)
    for result in results:
        alone = all(files[person.owner] == 1 for person in result.authors)
        names = (name for name in candidates(result) if alone and name not in ("", "*"))
        result.handle = next(names, result.submission.file)
    uses = Counter(loose_id(result.handle) for result in results)
    for result in results:
        if uses[loose_id(result.handle)] > 1 or not result.handle:
            result.handle = result.submission.file or result.authors[0].owner


def doubt_ids(results: list[Result], roster: Roster, named: set[Result]) -> None:
    """Hold work that may be on a classmate's rows. An id that is merely mistyped harms nobody."""
    by_id = defaultdict(list)
    for result in results:
        by_id[result.record.student].append(result)
    for result in results:
        submission, typed = result.submission, result.record.student
        if not typed or result in named:
            continue
        twins = [other for other in by_id[typed] if other is not result]
        if twins:
            files = ", ".join(other.submission.file for other in twins[:5])
            result.notes.append(f"duplicate id: also in {files}")
        owners = roster.with_id(typed)
        mine = any(person in result.authors for person in owners)
        reason = ""
        if submission.platform and not submission.owner.startswith("anon"):
            if mine or loose_id(typed) in (submission.owner, loose_id(submission.name)):
                continue
            strangers = [o.handle for o in twins if o.submission.work != submission.work]
            if owners and result.authors:
                reason = f"the id {typed} is that of a classmate, {owners[0].name}"
            elif strangers:
                reason = f"the id {typed} is also in the work of {', '.join(strangers[:5])}"
            elif result.authors:
                known = ", ".join(name for person in result.authors for name in person.ids)
                result.notes.append(f"id mismatch: typed {typed}, and the gradebook has {known}")
        elif mine and (others := _named_in(submission.file, roster)) and owners[0] not in others:
            why = f"the id in it is {typed}, but the file is named after {others[0].label}"
            result.raised.append(_unmatched(result, why))
        if reason:
            remedy = f"`{as_id(result.handle)},accept` enters it as it stands"
            result.raised.append(Doubt("review", reason, remedy, acceptable=True))


def _named_in(file: str, roster: Roster) -> list[Person]:
    parts = re.split(r"[/_ ()-]|\.ipynb", file)
    found = ((part, person) for part in parts if len(part) > 2 for person in roster.with_id(part))
    return [person for part, person in found if part != person.owner]


class Finder:
    """Finds the work that a name in marks.csv, or after ``--only``, stands for."""

    def __init__(self, results: list[Result], roster: Roster) -> None:
        self._roster = roster
        self._indexes: dict[str, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
        for result in results:
            submission, typed = result.submission, result.record.student
            platform = [submission.name, *([] if len(result.authors) > 1 else [submission.owner])]
            platform += [name for person in result.authors for name in (person.name, person.owner)]
            for index, names in {
                "file": {submission.file, submission.upload, result.handle},
                "author": {person.owner for person in result.authors},
                "typed": {typed, *_members(typed)},
                "loosely": {loose_id(typed)},
                "platform": set(map(loose_id, platform)),
            }.items():
                for name in names - {""}:
                    self._indexes[index][name].append(result)

    def __call__(self, name: str) -> list[Result]:
        """An id in the gradebook always means that person, whoever else has typed it."""
        indexes = self._indexes
        if found := indexes["file"].get(name):
            return found
        if people := self._roster.with_id(name):
            return [result for person in people for result in indexes["author"][person.owner]]
        keys = {"typed": normalise_id(name), "loosely": loose_id(name), "platform": loose_id(name)}
        return next(filter(None, (indexes[index].get(key) for index, key in keys.items())), [])

    def member(self, name: str, result: Result) -> Person | None:
        """The one member of a group that a name stands for."""
        named = self._roster.with_id(name) or [
            person for person in result.authors if loose_id(person.name) == loose_id(name)
        ]
        members = [person for person in named if person in result.authors]
        return members[0] if members and len(result.authors) > 1 else None


def identity(result: Result) -> tuple[str, ...]:
    """Equal for two files that are from the same people, as far as is known."""
    return tuple(sorted(person.owner for person in result.authors)) or ("", result.work)

"""history.json: what earlier runs showed, so that a hand mark stays with the text that was read.

A typed row does not say which answer it is about. So when a row first appears, it is tied to what
the run before had shown under that name, and it stays tied.
"""

import io
import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from itertools import count, takewhile
from pathlib import Path

from whichmodel.grading.marks import MAIN, Entry
from whichmodel.grading.records import Record, Store, read_json, write_json
from whichmodel.grading.results import ALL, Result, work_of
from whichmodel.grading.submissions import identify
from whichmodel.grading.tables import loose_id, number


@dataclass(frozen=True)
class Shown:
    """One file, as a run showed it. The empty question stands for the work as a whole."""

    file: str
    work: str
    handle: str
    stamps: dict[str, str]
    listed: dict[str, list[str]] = field(default_factory=dict)  # rows that disagreed, and doubts


@dataclass(frozen=True)
class Tie:
    work: str
    stamps: list[str]
    overrules: list[str]


class History:
    def __init__(self, path: Path, store: Store) -> None:
        """A folder from before format 2 has no history: its stored marks tell what was shown."""
        self._path = path
        try:
            content = read_json(path) or defaultdict(dict)
        except json.JSONDecodeError as error:
            raise ValueError(
                f"{path} is damaged ({error}). Restore it. Or delete it, and check by hand that "
                "each mark is for the answer as it now stands."
            ) from None
        self._last = [Shown(**shown) for shown in content["last"]]
        self._first: dict[str, dict[str, str]] = content["first"]  # stamps, by work
        self._texts: dict[str, str] = content["texts"]
        self._ties = {row: Tie(**tie) for row, tie in content["ties"].items()}
        self.entered: dict[str, list[float]] = content[
            "entered"
        ]  # scores, by gradebook row or work
        if not path.exists():
            self._recover(store)
        self._by_handle = {loose_id(shown.handle): shown for shown in self._last}
        self._by_file = {(shown.work, shown.file): shown for shown in self._last}
        self._unlisted: list[tuple[Tie, list[Result]]] = []  # accepted before any list was shown
        self._by_work = {shown.work: shown for shown in self._last}

    def _recover(self, store: Store) -> None:
        reported = store.read(store.folder / "reported.json") or {"digests": {}}
        digests = reported["digests"]
        for record in store.records() if digests else []:
            names = (record.file, record.student)
            for handle in [name for name in names if digests.get(name) == record.digest][:1]:
                work = work_of(identify(record.file, io.BytesIO, 0), record)
                self._last.append(self._note(record, work, handle))
                if (score := number(reported["files"][handle]["score"])) is not None:
                    self.entered[work] = [score]

    def _note(self, record: Record, work: str, handle: str) -> Shown:
        stamps = {name: record.stamp(name) for name in ("", *record.marks)}
        self._first.setdefault(work, stamps)
        self._texts |= {_answer(stamps[name]): m.answer for name, m in record.marks.items()}
        return Shown(record.file, work, handle, stamps)

    def meant_by(self, entry: Entry) -> str:
        """The work that a row was first taken to mean, or that last bore its name."""
        known = self._ties.get(entry.id) or self._by_handle.get(loose_id(entry.student))
        return known.work if known else ""

    def tied(self, entry: Entry, results: list[Result], present: Collection[str]) -> Entry:
        """The row, with the answers that it is about and what its writer knew to be listed.

        ``present`` has the ids of all the rows.
        """
        if entry.stamps:  # the marking page has said all this itself
            self._ties.setdefault(entry.id, Tie(results[0].work, [], []))
            return entry
        if entry.id not in self._ties:
            self._ties[entry.id] = self._tie(entry, results)
        # Of rows that say the same, there is no telling which was deleted. The rest stand for it.
        said, _, copy = entry.id.partition(".")
        gone = (f"{said}.{later}" for later in count(int(copy) + 1))
        rows = [entry.id, *takewhile(lambda row: row in self._ties and row not in present, gone)]
        stamps = [stamp for row in rows for stamp in self._ties[row].stamps]
        overrules = {other for row in rows for other in self._ties[row].overrules} - {entry.id}
        return replace(entry, stamps=tuple(stamps), overrules=frozenset(overrules))

    def _tie(self, entry: Entry, results: list[Result]) -> Tie:
        tie = Tie(results[0].work, [], [])
        for result in results:
            last = self._by_file.get((result.work, result.submission.file))
            last = last or self._by_work.get(result.work)
            last = last or self._by_handle.get(loose_id(entry.student))
            if last:
                # Another marker's spreadsheet may have been begun at any time.
                seen = last.stamps if entry.file == MAIN else self._first[last.work]
                tie.stamps.append(seen.get(entry.question, seen[""]))
                if entry.file == MAIN or entry.kind == "accept":
                    tie.overrules.extend(last.listed.get(entry.question, []))
            elif entry.student != ALL or not self._last:
                tie.stamps.append(result.record.stamp(entry.question))
                if entry.kind == "accept":
                    tie.overrules.append(ALL)
                    self._unlisted.append((tie, results))
        return tie

    def text(self, stamp: str) -> str:
        return self._texts.get(_answer(stamp), "")

    def save(self, results: list[Result]) -> None:
        for tie, accepted in self._unlisted:
            tie.overrules[:] = {doubt.key for result in accepted for doubt in result.raised}
        self._last = []
        for result in results:
            shown = self._note(result.record, result.work, result.handle)
            shown.listed[""] = [doubt.key for doubt in result.doubts]
            for name in {doubt.question for doubt in result.doubts} & result.entries.keys():
                shown.listed[name] = [entry.id for entry in result.entries[name]]
            self._last.append(shown)
        self._write()

    def keep(self) -> None:
        """Save a recovered history, before the stored marks that it came from are replaced."""
        if not self._path.exists():
            self._write()

    def _write(self) -> None:
        last = [asdict(shown) for shown in self._last]
        ties = {row: asdict(tie) for row, tie in self._ties.items()}
        parts = {"first": self._first, "texts": self._texts, "entered": self.entered}
        write_json(self._path, {"last": last, "ties": ties, **parts})


def _answer(stamp: str) -> str:
    return stamp.partition("-")[0]

"""``whichmodel grade``: a whole class, from what was handed in to what is uploaded."""

from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.metadata import version
from importlib.util import find_spec
from itertools import groupby, islice
from pathlib import Path
from textwrap import wrap

from joblib import cpu_count
from tqdm import tqdm

from whichmodel.exercises import Assignment, load_assignment
from whichmodel.grading.assignment_files import assignment_files, data_folder
from whichmodel.grading.authors import Finder, Roster
from whichmodel.grading.gradebook import Gradebook, read_gradebook
from whichmodel.grading.grades import changes
from whichmodel.grading.history import History
from whichmodel.grading.marker import Marker
from whichmodel.grading.marks import marks_files, read_marks
from whichmodel.grading.outputs import write_outputs
from whichmodel.grading.records import Pictures, Record, Store, digest
from whichmodel.grading.running.forking import Parent
from whichmodel.grading.running.sandbox import Sandbox
from whichmodel.grading.running.unconfined import Unconfined
from whichmodel.grading.standing import Standing, identified, stand
from whichmodel.grading.submissions import Submission, open_submissions

NOTEBOOK_TIME = 600  # seconds, at the least


@dataclass(frozen=True)
class Options:
    gradebook: Path | None = None
    column: str | None = None
    only: str | None = None
    timeout: float = 30
    jobs: int | None = None
    unconfined: bool = False
    parent: Parent | None = None  # if one has been started already


def grade_class(folder: Path, handed_in: Path, out: Path, options: Options) -> list[str]:
    """Mark what has no up-to-date record in ``out``, write every output, and say how it went."""
    assignment = load_assignment(folder)
    if out.resolve() in (handed_in.resolve(), folder.resolve()):
        raise ValueError("--out must be a folder of its own, apart from the work and the key.")
    private = [folder, handed_in, out, *filter(None, [options.gradebook])]
    store = Store(out / "stored")
    with open_submissions(handed_in, skip=private) as submissions:
        # These are read first, so that a slip in any shows before the long wait.
        book = _gradebook(assignment, submissions, options)
        read_marks(out, assignment)
        history = History(out / "history.json", store)
        setup = _setup(assignment, options)
        records = _reusable(assignment, submissions, store, setup, options.only, book)
        pending = [submission for submission in submissions if submission.file not in records]
        with closing(_mark(assignment, pending, private, options)) as marked:
            for record, pictures in marked:
                make_private_folder(out)
                history.keep()
                records[record.file] = replace(record, setup=setup)
                store.save(records[record.file], pictures)
        work = [(submission, records[submission.file]) for submission in submissions]
        standing = stand(assignment, work, book, read_marks(out, assignment), history)
        said = write_outputs(out, standing, book, store)
    history.save(standing.everyone)
    changed = changes(store, standing.results)
    lines = [f"{assignment.title}: {len(submissions)} files, {len(pending)} run now."]
    if others := [path.name for path in marks_files(out)[1:]]:
        lines.append(f"Read beside marks.csv: {', '.join(others)}.")
    if changed:
        lines += ["Changed:", *(f"  {line}" for line in changed)]
    elif options.only:
        lines.append("No mark changed.")
    lines += _doubts(standing) + said
    return ["".join(c if _is_harmless(c) else "?" for c in line) for line in lines]


def _is_harmless(character: str) -> bool:
    """Whether a terminal prints it and does nothing else. Some scripts need the joiners."""
    return character.isprintable() or character in "\u200c\u200d"


def _doubts(standing: Standing) -> list[str]:
    if not (doubts := standing.doubts):
        return ["Nothing is in doubt."]
    lines = ["In doubt, and not entered until settled:"]
    for remedy, same in groupby(doubts, key=lambda line: line.remedy):
        for line in same:
            names = ", ".join(line.names)
            lines.append(f"  {line.how_many if line.is_long else names}: {line.reason}.")
            if line.is_long:
                lines += [f"      {part}" for part in wrap(names, 90, break_on_hyphens=False)]
        lines.append(f"    To settle: {remedy}.")
    return lines


def make_private_folder(folder: Path) -> None:
    """Make the folder. If it is new, git is told to leave it out of a published repository."""
    if not folder.exists():
        folder.mkdir(parents=True)
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")


def _gradebook(
    assignment: Assignment, submissions: list[Submission], options: Options
) -> Gradebook | None:
    if not options.gradebook:
        return None
    folders = {submission.name for submission in submissions}
    book = read_gradebook(options.gradebook, assignment, options.column, folders)
    if others := {submission.platform for submission in submissions} - {"", book.platform}:
        raise ValueError(
            f"{options.gradebook} is from {book.platform}, but the work is from {others.pop()}."
        )
    return book


def _setup(assignment: Assignment, options: Options) -> str:
    files = [digest(path.read_bytes()) for path in assignment_files(assignment)]
    settings = [version("whichmodel"), assignment.name, float(options.timeout), options.unconfined]
    return digest(repr(files + settings).encode())


def _reusable(
    assignment: Assignment,
    submissions: list[Submission],
    store: Store,
    setup: str,
    only: str | None,
    book: Gradebook | None,
) -> dict[str, Record]:
    """The stored records that still stand. With ``only``, those are everybody else's."""
    names = [question.name for question in assignment.questions]
    records = {}
    for submission in submissions:
        record = store.load(submission.file)
        fits = record and (record.unread or list(record.marks) == names)
        if record and fits and _same(record, submission) and (only or _fresh(record, setup)):
            records[submission.file] = record
    if only:
        known = [(s, records.get(s.file, Record(s.file))) for s in submissions]
        roster = Roster(book)
        found = Finder(identified(assignment, known, roster, []), roster)(only)
        chosen = [result for result in found if not result.absent]
        if not records:
            raise ValueError("--only regrades: first grade the class, with the same --out.")
        if not chosen and len(records) == len(submissions):
            raise ValueError(f"No work is from {only!r}. Give a student or a file of grades.csv.")
        for result in chosen:
            records.pop(result.submission.file, None)
    return records


def _same(record: Record, submission: Submission) -> bool:
    """Whether the work is as it was."""
    try:
        same_data = not record.data or record.data == submission.data_digest()
        return same_data and record.digest == digest(submission.read())
    except ValueError:
        return False


def _fresh(record: Record, setup: str) -> bool:
    """Whether the set-up is as it was, and no package that was lacking has since been installed."""
    return record.setup == setup and not any(map(find_spec, record.lacked))


def _mark(
    assignment: Assignment, pending: list[Submission], private: list[Path], options: Options
) -> Generator[tuple[Record, Pictures], None, None]:
    """Threads wait on the students' processes while this one marks, a few files behind them."""
    if not pending:
        return
    jobs = options.jobs or cpu_count()
    with (
        data_folder(assignment) as data,
        ThreadPoolExecutor(jobs) as pool,
        closing(
            Unconfined(data) if options.unconfined else Sandbox(data, private, options.parent)
        ) as runner,
        tqdm(total=len(pending), desc="Marking", unit="file") as progress,
    ):
        allowed = max(NOTEBOOK_TIME, 20 * options.timeout)
        marker, waiting = Marker(assignment, runner, options.timeout, allowed), iter(pending)
        rehearsal = pool.submit(marker.rehearse)
        running = {pool.submit(marker.run, file) for file in islice(waiting, 4 * jobs)}
        rehearsal.result()
        while running:
            done, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
            running |= {pool.submit(marker.run, file) for file in islice(waiting, len(done))}
            for future in done:
                yield marker.mark(future.result())
                progress.update()

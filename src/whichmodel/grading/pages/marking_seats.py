"""marking.json: what stays the same each time that the marking page is written."""

import json
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from whichmodel.grading.records import digest, read_json, write_json
from whichmodel.grading.results import Result


@dataclass(frozen=True)
class Seats:
    """``salt`` tells this class from any other in a browser's storage, and shuffles its students.

    ``numbers`` count the work in the order in which it was first seen. Markers split the class by
    them, so that the parts are even, and late work moves nobody to another part.
    """

    salt: str
    numbers: dict[str, int]

    def code(self, result: Result) -> str:
        """Stands for a file, and does not tell whose it is."""
        return digest(ascii((self.salt, result.submission.file)).encode())[:16]


def take_seats(path: Path, results: list[Result]) -> Seats:
    """The seats that are stored, and one more for each new piece of work."""
    try:
        stored = read_json(path)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{path} is damaged ({error}). Have every marker save their marks, and delete it."
        ) from None
    seats = Seats(stored["salt"], stored["numbers"]) if stored else Seats(secrets.token_hex(8), {})
    for result in sorted(results, key=seats.code):
        seats.numbers.setdefault(result.submission.work, len(seats.numbers))
    write_json(path, asdict(seats))
    return seats

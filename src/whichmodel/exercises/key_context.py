"""How the library behaves while a key's code runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..stats.messages import selected_fits_allowed
from ..stats.progress import hidden_progress


@contextmanager
def running_a_key() -> Iterator[None]:
    """A key makes mistakes on purpose, and its work is not the student's to watch."""
    with selected_fits_allowed(), hidden_progress():
        yield

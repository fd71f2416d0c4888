"""The progress bar for long work."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], unit: str, total: int | None = None) -> Iterable[T]:
    """A bar that appears after two seconds and clears itself. TQDM_DISABLE=1 turns it off."""
    return tqdm(items, total=total, unit=f" {unit}", delay=2, leave=False)

"""Which rows each fold of a cross-validation trains on and holds out."""

import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..messages import check_count
from .loop import MAX_REPEATS, Seeds
from .units import Units


@dataclass(frozen=True, eq=False)
class Folds:
    n: int
    tests: list[np.ndarray]
    repeats: int = 1
    trains: list[np.ndarray] | None = None  # if they are not simply all the other rows

    def __len__(self) -> int:
        return len(self.tests)

    def __getitem__(self, i: int) -> tuple[np.ndarray, np.ndarray]:
        test = self.tests[i]
        return np.delete(np.arange(self.n), test) if self.trains is None else self.trains[i], test

    def place(self, i: int) -> tuple[int, int]:
        """The repeat that fold `i` belongs to, and its number there."""
        return divmod(i, len(self) // self.repeats)


def make_folds(folds: Any, repeats: int, units: Units, y: np.ndarray, seeds: Seeds) -> Folds:
    n = len(y)
    check_count("repeats", repeats, 1)
    if isinstance(folds, numbers.Integral):
        from sklearn.model_selection import RepeatedKFold  # slow to import

        if not 2 <= int(folds) <= units.count:
            raise ValueError(
                f"folds must be from 2 to the number of {units.noun}, {units.count}, not {folds}."
            )
        check_count("folds × repeats", folds * repeats, 2, MAX_REPEATS)
        splitter = RepeatedKFold(n_splits=int(folds), n_repeats=repeats, random_state=seeds.entropy)
        return Folds(
            n, [units.rows(test) for _, test in splitter.split(np.arange(units.count))], repeats
        )
    if repeats > 1:
        raise ValueError("repeats= needs a number of folds: these folds are the same every time.")
    if isinstance(folds, str) and folds == "loo":
        singles = np.arange(units.count)[:, None]
        return Folds(n, list(singles) if units.codes is None else list(map(units.rows, singles)))
    if isinstance(folds, str) or not (hasattr(folds, "split") or isinstance(folds, Iterable)):
        raise ValueError(
            f"folds must be a number, 'loo', a splitter or (train, test) pairs, not {folds!r}."
        )
    if hasattr(folds, "split"):
        checked = [_checked(pair, n) for pair in folds.split(np.arange(n), y, units.codes)]
    else:
        checked = [_with_all_their_people(pair, units) for pair in folds]
    for train, test in checked:
        owners = (train, test) if units.codes is None else (units.codes[train], units.codes[test])
        if np.isin(*owners).any():
            raise ValueError(f"A fold trains on {units.noun} that it also holds out.")
    if not checked:
        raise ValueError("folds is empty. A generator is used up by one call: make it a list.")
    return Folds(n, [test for _, test in checked], trains=[train for train, _ in checked])


def _with_all_their_people(pair: Any, units: Units) -> tuple[np.ndarray, np.ndarray]:
    """A pair of positions among the model's own rows, as positions among the people they count."""
    train, test = _checked(pair, units.origins[-1] + 1)
    if units.row_noun == "rows":
        return train, test
    in_train, in_test = np.isin(units.origins, train), np.isin(units.origins, test)
    return np.flatnonzero(in_train), np.flatnonzero(in_test)


def _checked(pair: Any, n: int) -> tuple[np.ndarray, np.ndarray]:
    parts = [np.asarray(part) for part in pair] if isinstance(pair, Iterable) else []
    if len(parts) != 2 or not all(
        part.ndim == 1
        and len(part)
        and part.dtype.kind in "iu"
        and 0 <= part.min() <= part.max() < n
        for part in parts
    ):
        raise ValueError(
            f"Each fold must be a pair (train, test) of positions among the model's {n} rows."
        )
    return parts[0], parts[1]

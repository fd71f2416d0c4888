"""R's functions that make factors. Those with a `_state` remember the training rows' levels."""

import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import stateful_transform
from formulaic.transforms.contrasts import PolyContrasts

MAX_INTERVALS = 10_000


@dataclass(frozen=True)
class Coded:
    """A factor with its contrasts."""

    values: pd.Series
    contrasts: Any


def as_factor(x: Any) -> pd.Series:
    """`x` as a categorical, with its levels in R's order."""
    x = x.values if isinstance(x, Coded) else pd.Series(x)
    if isinstance(x.dtype, pd.CategoricalDtype):
        return x
    codes, found = pd.factorize(x)
    return _factor(codes, found.tolist(), sorted(found.tolist(), key=_level_order))


def _factor(codes: Any, names: list[Any], levels: Any) -> pd.Series:
    """The factor whose rows are `names[codes]`: missing for -1, or a name outside `levels`."""
    position = {level: i for i, level in enumerate(dict.fromkeys(levels))}
    recode = np.array([position.get(name, -1) for name in names] + [-1])
    return pd.Series(pd.Categorical.from_codes(recode[codes], list(position), validate=False))


def _level_order(level: Any) -> tuple[Any, ...]:
    """As in an English locale: signs, digits, then letters; accents and case only break ties."""
    if not isinstance(level, str):
        return 0, level
    signs = unicodedata.normalize("NFD", level.casefold())
    plain = [(sign.isalnum(), sign) for sign in signs if not unicodedata.combining(sign)]
    return 1, plain, signs, level.swapcase()


def as_text(value: Any) -> str:
    """A value as R writes it. R matches levels by this text, so that 5 is "5"."""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _texts(values: Any) -> list[str]:
    return [as_text(value) for value in np.atleast_1d(values).tolist()]


@stateful_transform
def factor(
    x: Any, levels: Any = None, labels: Any = None, *, ordered: bool = False, _state: Any = None
) -> Any:
    values = as_factor(x)
    if levels is not None or labels is not None:
        if not _state:
            old = values.cat.remove_unused_categories().cat.categories if levels is None else levels
            new = list(old if labels is None else labels)
            if len(new) != len(old):
                raise ValueError(f"it has {len(old)} levels and {len(new)} labels")
            _state.update(zip(_texts(old), pd.Index(new).tolist(), strict=True))
        # A value outside `levels` is missing. Without `levels` it is new, and refused later.
        texts = _texts(values.cat.categories)
        names = [_state.get(text, text if levels is None else None) for text in texts]
        known = [*_state.values(), *(name for name in names if name is not None)]
        values = _factor(values.cat.codes, names, known)
    elif isinstance(getattr(x, "dtype", None), pd.CategoricalDtype):
        values = values.cat.remove_unused_categories()
    return Coded(values, PolyContrasts()) if ordered else values


@stateful_transform
def ordered(x: Any, levels: Any = None, labels: Any = None, _state: Any = None) -> Coded:
    return factor(x, levels, labels, ordered=True, _state=_state)


def coded(x: Any, contrasts: Any = None, *, levels: Any = None) -> Coded:
    """A formula's `C`: a factor, with contrasts given as a class or an object."""
    return Coded(factor(x, levels), contrasts() if isinstance(contrasts, type) else contrasts)


@stateful_transform
def relevel(x: Any, ref: Any, _state: Any = None) -> pd.Series:
    values = as_factor(x)
    levels = values.cat.categories.tolist()
    if not _state:
        texts = _texts(levels)
        if isinstance(ref, str | bool) and as_text(ref) in texts:
            _state["first"] = levels[texts.index(as_text(ref))]
        elif not isinstance(ref, str | bool) and ref in range(1, len(levels) + 1):
            _state["first"] = levels[int(ref) - 1]
        else:
            raise ValueError(
                f"ref must be a level in quotes, such as {texts[-1]!r}, or a position from 1 to "
                f"{len(levels)}, not {ref!r}"
            )
    return _factor(values.cat.codes, levels, [_state["first"], *levels])


def interaction(*factors: Any, drop: bool = True, sep: str = ".") -> pd.Series:
    """The combinations that occur, with the first factor varying fastest."""
    parts = [as_factor(x).cat for x in factors]
    table = np.column_stack([part.codes for part in parts[::-1]])
    cells, codes = np.unique(table, axis=0, return_inverse=True)
    texts = [_texts(part.categories) for part in parts]
    names = [
        sep.join(text[i] for text, i in zip(texts, cell, strict=True)) if min(cell) >= 0 else None
        for cell in cells[:, ::-1].tolist()
    ]
    return _factor(codes, names, [name for name in names if name is not None])


@stateful_transform
def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    _state: Any = None,
) -> pd.Series:
    if not _state and np.size(breaks) == 1:  # equal widths, reaching just past the data
        if breaks > MAX_INTERVALS:
            raise ValueError(f"cut makes up to {MAX_INTERVALS:,} intervals")
        edges = np.linspace(x.min(), x.max(), int(breaks) + 1)
        edges[[0, -1]] += np.array([-1, 1]) * np.ptp(edges) / 1000
        breaks = edges
    edges = _state.setdefault("edges", np.sort(np.atleast_1d(breaks).astype(float)))
    codes = pd.cut(x, edges, right=right, labels=False)
    if include_lowest:
        codes = codes.mask(x == edges[0 if right else -1], 0 if right else len(edges) - 2)
    if labels is False:
        return codes + 1.0
    names = _intervals(edges, right, include_lowest) if labels is None else list(map(str, labels))
    if len(names) != len(edges) - 1:
        raise ValueError(f"it has {len(edges) - 1} intervals and {len(names)} labels")
    return _factor(codes.fillna(-1).to_numpy(int), names, names)


def _intervals(edges: np.ndarray, right: bool, closed: bool) -> list[str]:
    """R's names for the intervals, in the fewest digits that tell their ends apart."""
    for digits in range(3, 18):
        ends = [f"{edge:.{digits}g}".replace("inf", "Inf") for edge in edges]
        if len(set(ends)) == len(ends):
            break
    names = []
    for i, (low, high) in enumerate(pairwise(ends)):
        if right:
            opening, closing = "[" if closed and i == 0 else "(", "]"
        else:
            opening, closing = "[", "]" if closed and i == len(ends) - 2 else ")"
        names.append(f"{opening}{low},{high}{closing}")
    return names


@stateful_transform
def as_numeric(x: Any, _state: Any = None) -> pd.Series:
    """Numbers; for a factor, as in R, the positions of its levels."""
    if not _state:
        is_factor = isinstance(x, Coded) or isinstance(x.dtype, pd.CategoricalDtype)
        _state["levels"] = as_factor(x).cat.categories.tolist() if is_factor else None
    if _state["levels"] is None:
        return pd.to_numeric(x).astype(float)
    values = as_factor(x)
    codes = _factor(values.cat.codes, values.cat.categories.tolist(), _state["levels"]).cat.codes
    if (values.notna() & (codes < 0)).any():
        raise ValueError("it has levels that the model was not fitted to")
    return (codes + 1.0).where(codes >= 0)


def as_character(x: Any) -> pd.Series:
    values = as_factor(x).cat
    return pd.Series(np.array([*_texts(values.categories), None])[values.codes])


def within(x: Any, options: Any) -> pd.Series:
    """R's `%in%`. It compares as text if either side is text, and is false where `x` is missing."""
    values = as_factor(x).cat
    sides = [values.categories.tolist(), np.atleast_1d(options).tolist()]
    if any(isinstance(value, str) for side in sides for value in side):
        sides = [_texts(side) for side in sides]
    return pd.Series(np.append(np.isin(*sides), False)[values.codes])

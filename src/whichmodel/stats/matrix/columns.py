"""The columns of a design matrix, coded by R's rules.

formulaic's own matrices span other spaces than R's when an interaction lacks a margin, and its
materialiser costs more than a whole search, so the columns are laid out here.
"""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..formula import Formula, Submodel, Variable
from .values import Factor, Numeric, Values

MAX_COLUMNS = 5_000


def indicators(formula: Formula, values: Mapping[str, Values]) -> list[frozenset[str]]:
    """For each term, the factors that get a column for every level instead of contrasts.

    A factor gets contrasts if the rest of its term is empty or lies within an earlier term.
    Without an intercept, the first factor of all gets every level.
    """
    coded: list[frozenset[str]] = []
    level_missing = not formula.intercept
    for i, term in enumerate(formula.terms):
        factors = [v.key for v in term.variables if isinstance(values[v.key], Factor)]
        whole = {
            key
            for key in factors
            if (rest := term.key - {key}) and not any(rest <= t.key for t in formula.terms[:i])
        }
        if level_missing and factors:
            whole.add(factors[0])
            level_missing = False
        coded.append(frozenset(whole))
    return coded


@dataclass(frozen=True)
class Coding:
    """One variable's share of a term: a suffix for each column's name, and a factor's contrasts."""

    variable: Variable
    suffixes: list[str]
    contrasts: np.ndarray | None = None  # a factor's, as levels by columns

    @classmethod
    def of(cls, variable: Variable, values: Values, whole: bool) -> "Coding":
        if isinstance(values, Numeric):
            width = values.array.shape[1]
            return cls(variable, [f"[{j + 1}]" for j in range(width)] if width > 1 else [""])
        levels = list(values.levels)
        if whole:
            return cls(variable, [f"[{level}]" for level in levels], np.eye(len(levels)))
        if values.contrasts is None:
            return cls(variable, [f"[T.{v}]" for v in levels[1:]], np.eye(len(levels))[:, 1:])
        if not hasattr(values.contrasts, "get_coding_matrix"):
            raise ValueError(
                f"In {variable.label}, give contrasts such as Treatment('level') or Sum."
            )
        coding, pattern = values.contrasts.get_coding_matrix(levels), values.contrasts
        suffixes = [pattern.get_factor_format(levels).format(name="", field=c) for c in coding]
        return cls(variable, suffixes, coding.to_numpy(float))

    def block(self, values: Values) -> np.ndarray:
        if isinstance(values, Numeric):
            return values.array
        assert self.contrasts is not None
        block = self.contrasts[values.codes]
        block[values.codes < 0] = np.nan
        return block


class Layout:
    """Which columns a formula has. Term i owns those from `edges[i]` up to `edges[i + 1]`."""

    def __init__(self, formula: Formula, values: Mapping[str, Values]) -> None:
        self.formula = formula
        self.indicators = indicators(formula, values)
        _check_width(formula, values)
        self.parts = [
            [Coding.of(v, values[v.key], v.key in whole) for v in term.variables]
            for term, whole in zip(formula.terms, self.indicators, strict=True)
        ]
        self.widths = [math.prod(len(part.suffixes) for part in parts) for parts in self.parts]
        self.edges = list(itertools.accumulate(self.widths, initial=int(formula.intercept)))
        self._spans = [range(a, b) for a, b in itertools.pairwise(self.edges)]
        self._values = values

    @cached_property
    def _cells(self) -> list[list[tuple[Variable, str]]]:
        """Each column's variables and suffixes. A term's first variable varies fastest."""
        cells: list[list[tuple[Variable, str]]] = []
        if self.formula.intercept:
            cells.append([])
        for parts in self.parts:
            options = [[(part.variable, suffix) for suffix in part.suffixes] for part in parts]
            cells += [list(cell[::-1]) for cell in itertools.product(*options[::-1])]
        return cells

    @property
    def width(self) -> int:
        return self.edges[-1]

    @cached_property
    def names(self) -> list[str]:
        return [":".join(v.label + end for v, end in cell) or "Intercept" for cell in self._cells]

    @cached_property
    def keys(self) -> list[frozenset[str]]:
        """Names for the columns that do not depend on spelling or on the order in `a:b`."""
        return [frozenset(v.key + end for v, end in cell) for cell in self._cells]

    @cached_property
    def recodes(self) -> bool:
        """Whether dropping a term can change the columns of another.

        It cannot if every factor with contrasts owes them to the intercept or to its exact
        margin, both of which stay for as long as it does.
        """
        terms = self.formula.terms
        lasting = {term.key for term in terms}
        if self.formula.intercept:
            lasting.add(frozenset())
        reduced = [
            term.key - {key}
            for term, whole in zip(terms, self.indicators, strict=True)
            for key in term.key - whole
            if isinstance(self._values[key], Factor)
        ]
        if self.formula.intercept or not reduced:
            return not lasting.issuperset(reduced)
        # Without an intercept another factor may become the first, unless one leads all the rest.
        factors = [t.key for t in terms if any(isinstance(self._values[k], Factor) for k in t.key)]
        return not (lasting.issuperset(reduced) and all(factors[0] <= key for key in factors))

    def columns(self, model: Submodel) -> list[int]:
        """The columns of a submodel, the intercept included."""
        return [*range(self.edges[0]), *(j for i in model for j in self._spans[i])]

    def matrix(self, values: Mapping[str, Values], rows: int) -> np.ndarray:
        matrix = np.empty((rows, self.edges[-1]), order="F")
        matrix[:, : self.edges[0]] = 1
        for parts, span in zip(self.parts, self._spans, strict=True):
            block, *others = (part.block(values[part.variable.key]) for part in parts)
            for other in others:
                width = other.shape[1] * block.shape[1]
                block = (other[:, :, None] * block[:, None, :]).reshape(rows, width)
            matrix[:, span.start : span.stop] = block
        return matrix


def _check_width(formula: Formula, values: Mapping[str, Values]) -> None:
    width = {
        v.key: len(x.levels) if isinstance(x := values[v.key], Factor) else x.array.shape[1]
        for v in formula.predictors
    }
    widths = [math.prod(width[key] for key in term.key) for term in formula.terms]
    if sum(widths) > MAX_COLUMNS:
        widest = formula.labels[widths.index(max(widths))]
        raise ValueError(
            f"The model has about {sum(widths):,} columns ({max(widths):,} for {widest}), and the "
            f"limit is {MAX_COLUMNS:,}. Remove identifiers, or merge rare levels."
        )

"""Terms, formulas, and the rule of marginality."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .variable import Variable

# A submodel: the positions of its terms in the largest model's formula, in increasing order.
Submodel = tuple[int, ...]


def toggled(model: Submodel, term: int) -> Submodel:
    """The model without `term` if it has it, and otherwise with it."""
    if term in model:
        return tuple(i for i in model if i != term)
    return tuple(sorted((*model, term)))


def as_submodel(has_term: np.ndarray) -> Submodel:
    return tuple(np.flatnonzero(has_term).tolist())


@dataclass(frozen=True)
class Term:
    """A main effect or an interaction. `a:b` and `b:a` have one `key`."""

    variables: tuple[Variable, ...]

    @cached_property
    def key(self) -> frozenset[str]:
        return frozenset(variable.key for variable in self.variables)

    @cached_property
    def label(self) -> str:
        return ":".join(variable.label for variable in self.variables)


@dataclass(frozen=True)
class Formula:
    """A parsed formula. Its terms are in R's order: by degree, then as written."""

    outcome: Variable
    terms: tuple[Term, ...]
    intercept: bool = True
    offsets: tuple[Variable, ...] = ()
    removed: tuple[Variable, ...] = ()  # named, then taken out with a minus
    from_dot: tuple[Variable, ...] = ()  # what a dot stood for
    group: Variable | None = None  # the g of (1 | g), as a factor

    @property
    def response(self) -> str:
        """The response, in a spelling that is the same however it was written."""
        return self.outcome.key

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(term.label for term in self.terms)

    @cached_property
    def predictors(self) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(v for term in self.terms for v in term.variables))

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """Everything that a row needs to be used."""
        group = [] if self.group is None else [self.group]
        return tuple(dict.fromkeys([self.outcome, *self.predictors, *self.offsets, *group]))

    @cached_property
    def full(self) -> Submodel:
        """The submodel that has every term."""
        return tuple(range(len(self.terms)))

    def labels_of(self, model: Submodel) -> tuple[str, ...]:
        return tuple(self.labels[i] for i in model)

    @cached_property
    def margins(self) -> tuple[frozenset[int], ...]:
        """For each term, the terms that it contains and may not appear without."""
        keys = [term.key for term in self.terms]
        return tuple(
            frozenset(j for j in range(i) if keys[j] < key) if len(key) > 1 else frozenset()
            for i, key in enumerate(keys)
        )

    def with_margins(self, terms: Iterable[int]) -> Submodel:
        """The smallest admissible model that has these terms."""
        present = set(terms)
        return tuple(sorted(present.union(*(self.margins[i] for i in present))))

    def droppable(self, model: Submodel) -> list[int]:
        """The terms of `model` that no other term of it contains."""
        held = frozenset().union(*[self.margins[i] for i in model])
        return [i for i in model if i not in held]

    def addable(self, model: Submodel) -> list[int]:
        """The absent terms whose margins are all in `model`."""
        present = frozenset(model)
        return [i for i, needs in enumerate(self.margins) if i not in present and needs <= present]

    def subset(self, model: Submodel) -> "Formula":
        return replace(self, terms=tuple(self.terms[i] for i in model), removed=(), from_dot=())

    def __str__(self) -> str:
        parts = [*self.labels, *(offset.label for offset in self.offsets)]
        if not self.intercept:
            parts.insert(0, "0")
        elif not self.terms:
            parts.insert(0, "1")
        if self.group is not None:
            parts.append(f"(1 | {self.group.label})")
        return f"{self.outcome.label} ~ {' + '.join(parts)}"

"""A mistake, and what the student is told about each of the common ones."""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

CATALOGUE = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
FOLLOW_THROUGH = "follow_through"


class Mistake:
    """A known error, with the answers that it would lead to.

    Parameters
    ----------
    name : str
        The diagnosis: a name from the catalogue, or one of your own.
    *values
        What a student who made the mistake would answer, in any form that the question takes.
    message : str, optional
        What the student is told. Required unless the name is in the catalogue.
    credit : float, optional
        The share of the points that it still earns: by default the catalogue's, or none.

    Examples
    --------
    >>> Mistake("no_null_model", 2**7 - 1, message="The model with no predictor counts too.")
    Mistake('no_null_model')
    """

    def __init__(
        self, name: str, *values: Any, message: str | None = None, credit: float | None = None
    ) -> None:
        entry = CATALOGUE.get(name, {})
        self.name, self.values = name, values
        self.message: str = message or entry.get("message", "")
        self.credit: float = entry.get("credit", 0.0) if credit is None else credit
        if not self.message:
            raise ValueError(f"The mistake {name!r} is not in the catalogue: give it a message=.")
        if not 0 <= self.credit <= 1:
            raise ValueError(f"The credit for {name!r} is a share, from 0 to 1, not {credit}.")

    def then(self, function: Callable[[Any], Any]) -> "Mistake":
        """The same mistake carried on through a calculation, as from a model to its R²."""
        return self.giving(*map(function, self.values))

    def giving(self, *values: Any) -> "Mistake":
        """The same mistake, with other answers."""
        return Mistake(self.name, *values, message=self.message, credit=self.credit)

    def __repr__(self) -> str:
        return f"Mistake({self.name!r})"


class Mistakes(list[Mistake]):
    """Several mistakes, to be yielded together."""

    def then(self, function: Callable[[Any], Any]) -> "Mistakes":
        """Each of them carried on through a calculation."""
        return Mistakes(mistake.then(function) for mistake in self)

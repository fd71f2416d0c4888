"""The description of each data set, read from ``data/catalogue.toml``."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..home import COURSE

FOLDER = COURSE / "data"


@dataclass(frozen=True)
class Column:
    """What a column means, and how to read it from the file."""

    meaning: str = ""
    unit: str = ""
    levels: Sequence[str] = ()
    codes: Sequence[int] = ()
    date: str = ""


@dataclass(frozen=True)
class Dataset:
    """One data set. Those with a ``url`` are downloaded.

    The rest come with the package or, if an instructor added them, lie beside ``description``.
    """

    name: str
    title: str
    about: str
    rows: int
    credit: str
    licence: str
    columns: dict[str, Column]
    url: str = ""
    sha256: str = ""
    description: Path | None = None

    @property
    def filename(self) -> str:
        if self.url and not self.description:
            return self.url.rpartition("/")[2]
        return f"{self.name}.csv"


@cache
def catalogue() -> dict[str, Dataset]:
    """The package's data sets, by name."""
    sets = tomllib.loads((FOLDER / "catalogue.toml").read_text(encoding="utf-8"))
    return {name: from_toml(name, fields) for name, fields in sets.items()}


def from_toml(name: str, fields: dict[str, Any], description: Path | None = None) -> Dataset:
    columns = {label: Column(**column) for label, column in fields["columns"].items()}
    fields = fields | {"columns": columns}
    return Dataset(name, **fields, description=description)

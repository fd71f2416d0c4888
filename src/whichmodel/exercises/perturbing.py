"""Inputs like those of a function question, made by changing them at random."""

from collections.abc import Sequence
from random import Random
from typing import Any

import pandas as pd

from .kinds.functions import decode

Call = Sequence[dict[str, Any]]


def perturbed(call: Call, random: Random) -> Call:
    """The call with about two in three of its arguments changed. It may no longer make sense."""
    return [_argument(item, random) if random.random() < 2 / 3 else item for item in call]


def _argument(argument: dict[str, Any], random: Random) -> dict[str, Any]:
    match argument:
        case {"formula": formula}:
            return argument | {"formula": _value(formula, random)}
        case {"data": _} | {"frame": _}:
            return {"frame": _table(decode(argument), random)}
        case {"array": values}:
            return {"array": _array(values, random)}
    return {"plain": _value(argument["plain"], random)}


def _table(table: pd.DataFrame, random: Random) -> dict[str, list]:
    """A resample of all the rows or one fewer; or of each column alone, which leaves no signal."""
    size = len(table) - random.choice([0, 0, 1])
    if random.random() < 1 / 3:
        return {name: random.choices(table[name].tolist(), k=size) for name in table}
    return table.iloc[random.choices(range(len(table)), k=size)].to_dict("list")


def _array(values: list, random: Random) -> list:
    """A resample of an array, in the same shape, since other arguments may count on that."""
    return [
        _array(item, random) if isinstance(item, list) else _item(item, random)
        for item in random.choices(values, k=len(values))
    ]


def _value(value: Any, random: Random) -> Any:
    match value:
        case bool():
            return not value
        case int():
            return max(value + random.randint(-2, 2), min(value, 1))
        case float():
            changed = value * random.lognormvariate(0, random.choice([0.02, 0.5]))
            return value if 0 < value < 1 <= changed else changed  # A share stays a share.
        case str() if "~" in value:
            response, _, terms = value.partition("~")
            return f"{response}~{'+'.join(_some(terms.split('+'), random))}"
        case list():
            return [_item(item, random) for item in _some(value, random)]
        case dict():
            return {name: _value(item, random) for name, item in value.items()}
    return value


def _item(item: Any, random: Random) -> Any:
    """An item of a list. Whole numbers stay as they are, since they are often row positions."""
    return item if isinstance(item, int) else _value(item, random)


def _some(items: list, random: Random) -> list:
    """At least one of the items, if there are any, in a random order."""
    return random.sample(items, random.randint(1, len(items))) if items else []

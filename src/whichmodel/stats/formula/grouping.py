"""The one random term that a formula may have: `(1 | g)`."""

from collections.abc import Collection
from dataclasses import replace

from formulaic.parser.algos.tokenize import tokenize
from formulaic.parser.types import Token

from .variable import Variable

_ONLY = (
    "The only random term is one intercept, added in brackets: y ~ x + (1 | g). For slopes or "
    "several groups, use statsmodels' mixedlm."
)


def split_group(right: str, columns: Collection[str]) -> tuple[str, Variable | None]:
    """A right side without its `(1 | g)`, and g as a factor; None if there is no such term."""
    tokens = list(tokenize(right))
    bars = [i for i, t in enumerate(tokens) if t.kind is Token.Kind.OPERATOR and "|" in t.token]
    if not bars:
        return right, None
    if len(bars) > 1:
        raise ValueError(f"A formula with more than one '|' is not supported. {_ONLY}")
    words = [token.token for token in tokens]
    first, last = bars[0] - 2, bars[0] + 2  # where the brackets should be
    before, term, after = words[:first], words[first : last + 1], words[last + 1 :]
    if first < 0 or term[:3] != ["(", "1", "|"]:
        raise ValueError(f"This use of '|' is not supported. {_ONLY}")
    if term[4:] != [")"] or tokens[last - 1].kind not in (Token.Kind.NAME, Token.Kind.PYTHON):
        raise ValueError(
            f"The group in (1 | g) must be one variable. {_ONLY} To make one group of each "
            "combination of a and b, write (1 | interaction(a, b))."
        )
    added = before[-1:] in ([], ["+"]) and (not after or after[0][0] in "+-")
    if not added or before.count("(") != before.count(")"):
        raise ValueError(f"(1 | g) cannot be removed, or be part of another term. {_ONLY}")

    start, bar, end = (tokens[i].source_start or 0 for i in (first, bars[0], last))
    label = right[bar + 1 : end].strip()
    if tokens[last - 1].kind is Token.Kind.NAME:
        columns = [*columns, label]  # so that a misspelt name is reported as a missing column
    group = replace(Variable.from_expression(f"factor({label})", columns), label=label)
    rest = right[:start].rstrip().removesuffix("+") if before else "1"
    return f"{rest} {right[end + 1 :]}".strip() or "1", group

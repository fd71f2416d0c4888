"""From the text of a formula to its terms, through formulaic's parser and operators."""

import copy
import re
from collections.abc import Callable, Iterable, MutableMapping
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import pairwise
from operator import mul
from typing import Any

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser, DefaultOperatorResolver
from formulaic.parser.algos.tokenize import tokenize
from formulaic.parser.types import Operator, OrderedSet, Token

from ..messages import suggestion, warn
from .formulaic_compat import expansion_of, set_dot, set_expansion
from .grouping import split_group
from .terms import Formula, Term
from .variable import Variable

MAX_TERMS = 5_000


def parse(text: str, columns: Iterable[str] = ()) -> Formula:
    """Read an R formula. `columns` are the data's, which `.` and dotted names need.

    >>> str(parse("y ~ (a + b)^2 - 1"))
    'y ~ 0 + a + b + a:b'
    """
    if not isinstance(text, str):
        raise TypeError(f"A formula is text such as 'y ~ x', not {type(text).__name__}.")
    try:
        formula = _parse(re.sub(r"\b(splines|stats|base|survival)::", "", text), tuple(columns))
    except FormulaicError as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"Cannot read the formula {text!r}: {reason}") from None
    kept = tuple(i for i, term in enumerate(formula.terms) if term.key != {formula.response})
    if len(kept) < len(formula.terms):
        warn(f"The response {formula.outcome.label} is on the right too, and was dropped there.")
        return formula.subset(kept)
    return formula


def locate(formula: Formula, names: str | Iterable[str], option: str) -> list[int]:
    """The positions in `formula` of terms that the user names, in any spelling."""
    positions = {term.key: i for i, term in enumerate(formula.terms)}
    found = []
    for name in [names] if isinstance(names, str) else names:
        if not isinstance(name, str):
            raise TypeError(f"{option} takes the names of terms, not {name!r}.")
        if name in formula.labels:
            found.append(formula.labels.index(name))
            continue
        for term in _terms_in(name, formula, option):
            if term.key not in positions:
                raise ValueError(
                    f"{option} names {term.label!r}, which is not a term of the largest model. "
                    + suggestion(term.label, formula.labels)
                )
            found.append(positions[term.key])
    return found


def _terms_in(text: str, formula: Formula, option: str) -> tuple[Term, ...]:
    """The terms in a column's name, a right side or a whole formula, given `formula`'s columns."""
    columns = [name for variable in formula.predictors for name in variable.columns]
    if text in columns:
        text = f"`{text}`"
    if text.lstrip().find("~") <= 0:
        given = parse(f"_ ~ {text.lstrip('~ ')}", columns)
    else:
        given = parse(text, [*columns, *formula.outcome.columns])
        if given.response != formula.response:
            raise ValueError(
                f"{option} is a model of {given.outcome.label}, not of {formula.outcome.label}."
            )
    if given.group is not None and given.group != formula.group:
        raise ValueError(
            f"{option} has a random intercept, (1 | {given.group.label}), that the largest model "
            "lacks."
        )
    return given.terms


class _Operators(DefaultOperatorResolver):
    """formulaic's operators, with R's %in% and a cap on what they expand to."""

    @property
    def operators(self) -> list[Operator]:
        operators = [copy.copy(operator) for operator in super().operators]
        cross = next(_capped(expansion_of(op)) for op in operators if op.symbol == ":")
        for operator in operators:
            if operator.symbol in ("^", "**"):
                set_expansion(operator, lambda terms, degree: _power(terms, degree, cross))
            elif operator.symbol in ("*", ":"):
                set_expansion(operator, _capped(expansion_of(operator)))
            elif operator.symbol == "in":
                operator.precedence = 250
                set_expansion(operator, lambda terms, outer: cross(terms, _joined(outer)))
        return operators


def _capped(expand: Any) -> Callable[[Any, Any], Any]:
    def expand_if_small(left: Any, right: Any) -> Any:
        if len(left) * len(right) > 20 * MAX_TERMS or len(terms := expand(left, right)) > MAX_TERMS:
            raise ValueError(f"The formula expands to more than {MAX_TERMS:,} terms, the limit.")
        return terms

    return expand_if_small


def _joined(terms: Any) -> Any:
    """One term with all their variables: a %in% (b + c) is a:b:c."""
    return OrderedSet([reduce(mul, terms)] if terms else [])


def _power(terms: Any, degree: Any, cross: Callable[[Any, Any], Any]) -> Any:
    times = "+".join(map(str, degree))
    if not times.isdigit() or int(times) < 1:
        raise ValueError("In a formula, ^ takes a whole number. For arithmetic write I(x^0.5).")
    result = terms
    for _ in range(min(int(times), len(terms)) - 1):
        result = cross(terms, result)
    return OrderedSet(result)


@dataclass
class _Found:
    """What the parser needs to know of the data, and the variables that it has met."""

    columns: tuple[str, ...]
    others: list[str]  # the columns that are not the response or group, for which a dot stands
    short_names: dict[Variable, str] = field(default_factory=dict)
    from_dot: list[Variable] = field(default_factory=list)

    def short_name(self, variable: Variable) -> str:
        return self.short_names.setdefault(variable, f"v{len(self.short_names)}")


class _Parser(DefaultFormulaParser):
    """Gives formulaic one short name per variable, so that spellings of a variable coincide."""

    def get_tokens_from_formula(
        self, formula: str, *, context: MutableMapping[str, Any]
    ) -> Iterable[Token]:
        found, depth = context["found"], 0
        words: list[str] = []
        for token in tokenize(formula):
            word = token.token
            if token.kind in (Token.Kind.NAME, Token.Kind.PYTHON):
                word = found.short_name(_variable(token, found.columns))
            elif word == "in":
                word = "%in%"
            elif set(word) & set("<>=!&"):
                raise ValueError("Put a comparison in I(...), as in y ~ I(x > 0).")
            elif "~" in word:
                raise ValueError(f"A formula with {word!r} on its right side is not supported.")
            depth += (word == "(") - (word == ")")
            if depth and (word == "0" or (word == "1" and words[-1] == "-")):
                raise ValueError("Remove the intercept outside the brackets, as in y ~ 0 + ...")
            words.append(word)
            if len(words) > 10 * MAX_TERMS or len(found.short_names) > MAX_TERMS:
                raise ValueError(f"The formula is longer than {MAX_TERMS:,} terms, the limit.")
        if "." in words:
            found.from_dot = [Variable.from_column(name) for name in found.others]
            set_dot(context, [found.short_name(variable) for variable in found.from_dot])
        return super().get_tokens_from_formula(" ".join(words), context=context)


def _variable(token: Token, columns: tuple[str, ...]) -> Variable:
    if token.kind is Token.Kind.NAME:
        return Variable.from_column(token.token)
    braces = token.source and token.source[token.source_start or 0] == "{"
    return Variable.from_expression(f"I({token.token})" if braces else token.token, columns)


def _has_adjacent_names(text: str) -> bool:
    """Whether two names or numbers follow each other with no operator between them."""
    operands = (Token.Kind.NAME, Token.Kind.PYTHON, Token.Kind.VALUE)
    return any(a.kind in operands and b.kind in operands for a, b in pairwise(tokenize(text)))


_PARSER = _Parser(operator_resolver=_Operators())


@lru_cache(maxsize=512)
def _parse(text: str, columns: tuple[str, ...]) -> Formula:
    left, right = _sides(text)
    outcome = Variable.from_expression(left, columns)  # as in R: arithmetic, not terms
    right, group = split_group(right, columns)
    taken = {*outcome.columns, *(group.columns if group else ())}
    found = _Found(columns, others=[name for name in columns if name not in taken])
    products = _products(right, found)
    variables = {short: variable for variable, short in found.short_names.items()}

    terms: dict[frozenset[str], Term] = {}
    for product in products:
        parts = [factor.expr for factor in product.factors if factor.expr != "1"]
        if not set(parts) <= variables.keys():
            raise ValueError(f"A number is not a term, in {text!r}. Put arithmetic in I(...).")
        term = Term(tuple(variables[part] for part in parts))
        terms.setdefault(term.key, term)
    intercept = terms.pop(frozenset(), None) is not None
    offsets = tuple(v for v in variables.values() if v.key.startswith("offset("))
    ordered = [term for term in terms.values() if not set(offsets) & set(term.variables)]
    ordered.sort(key=lambda term: len(term.variables))
    used = {outcome, *offsets, *(variable for term in ordered for variable in term.variables)}
    removed = tuple(variable for variable in variables.values() if variable not in used)
    from_dot = tuple(found.from_dot)
    return Formula(outcome, tuple(ordered), intercept, offsets, removed, from_dot, group)


def _sides(text: str) -> tuple[str, str]:
    """The text on each side of the first tilde that is not inside a call or a name."""
    tildes = (t for t in tokenize(text) if t.kind is Token.Kind.OPERATOR and "~" in t.token)
    tilde = next((text.index("~", token.source_start) for token in tildes), 0)
    left, right = text[:tilde].strip(), text[tilde + 1 :].strip()
    if not (left and right):
        raise ValueError(f"A formula needs a response, a ~ and terms, as in 'y ~ x': got {text!r}.")
    if re.search(r"(?<![\w.`)])\.(?![\w.`])", left) and "`" not in left:
        raise ValueError(
            f"A dot on the left of {text!r} belongs to R's update(). Write the whole formula, or "
            "extend a fit's own: fit.formula + ' - x'."
        )
    return left, right


def _products(right: str, found: _Found) -> Any:
    """formulaic's terms for a right side: products of the short names that `found` takes down."""
    try:
        parsed: Any = _PARSER.get_terms(right, context={"found": found})
    except FormulaicError as error:  # which knows only the short names
        labels = [variable.label for variable in found.short_names]
        reason = re.sub(r"`v(\d+)`", lambda short: repr(labels[int(short[1])]), str(error))
        reason = reason.splitlines()[0]
        if _has_adjacent_names(right):
            reason += " Put a name with spaces in `backticks`."
        raise FormulaicError(reason) from None
    return parsed.root

"""These fail when one of formulaic's private names moves."""

import numpy as np
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import Operator
from formulaic.transforms import TRANSFORMS, stateful_transform

from whichmodel.stats.formula import formulaic_compat as compat


def test_an_operators_expansion_can_be_read_and_replaced():
    operator = Operator("+", arity=2, precedence=1, to_terms=max)
    assert compat.expansion_of(operator) is max
    compat.set_expansion(operator, lambda a, b: a - b)
    assert operator.to_terms(5, 3) == 2


def test_the_parser_is_told_what_a_dot_stands_for():
    context = {}
    compat.set_dot(context, ["a", "b"])
    terms = DefaultFormulaParser().get_terms("y ~ .", context=context).rhs
    assert list(map(str, terms)) == ["1", "a", "b"]


def test_stateful_functions_are_recognised():
    assert compat.is_stateful(stateful_transform(lambda x, _state=None: x))
    assert not compat.is_stateful(np.log)


def test_a_spline_becomes_a_plain_matrix():
    values = compat.plain_values(TRANSFORMS["cr"](np.arange(10.0), df=3, _state={}))
    assert type(values) is np.ndarray
    assert values.shape == (10, 3)

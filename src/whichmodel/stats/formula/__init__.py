"""R's formula language: from text to terms, and from a variable to its values."""

from .parsing import parse
from .terms import Formula, Submodel, Term
from .variable import Variable

__all__ = ["Formula", "Submodel", "Term", "Variable", "parse"]

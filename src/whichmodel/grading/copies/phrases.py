"""Code and prose as phrases: the hash of the run of tokens around each token.

Regular expressions do the reading, in one pass, so broken code is read like any other.
"""

import builtins
import keyword
import re
from functools import lru_cache

import numpy as np

WORD_RUN = 3  # words in a phrase of prose

Span = tuple[int, int]

_PYTHON = frozenset([*keyword.kwlist, *vars(builtins)])
_WORD = re.compile(r"\d+(?:[.,]\d+)*|\w+(?:['’]\w+)?")
# Round brackets and commas are passed over, since formatters add and remove them.
_TOKEN = re.compile(
    r"""\#[^\n]* | ^(?:import|from)[ ][^\n]*
    | [rRbBfFuU]{0,2}(?:
        "{3}(?:[^"\\]|\\.|"(?!""))*+(?:"{3})? | '{3}(?:[^'\\]|\\.|'(?!''))*+(?:'{3})?
        | "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'?)
    | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)? | \.?\w+ | \*\* | [=!<>]= | [^\s,;()\\]""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_STRING = re.compile(r"""[rRbBfFuU]{0,2}["']""")
_PRINT = re.compile(r"^[ \t]*print\(.*\)", re.MULTILINE)
_FACTORS = np.array([hash(f"factor {place}") | 1 for place in range(64)], dtype=np.int64)
_SKIPPED, _COMMENT, _TEXT, _VARIABLE, _OTHER = range(5)


class Code:
    """A cell's tokens, without its comments and imports.

    ``exact`` has a hash for each. ``shape`` has too, but there all variables are alike, and so
    are all strings, and all decimals.
    """

    def __init__(self, source: str) -> None:
        self.source, self._tokens = source, _TOKEN.findall(source)
        read = np.array(list(map(_read, self._tokens)), dtype=np.int64).reshape(-1, 3)
        self._kinds = read[:, 0]
        self._kept = np.flatnonzero(self._kinds > _COMMENT)
        self.shape, self.exact = read[self._kept, 1], read[self._kept, 2]

    def spans(self) -> list[Span]:
        """Where each item of ``shape`` and ``exact`` stands."""
        spans = [found.span() for found in _TOKEN.finditer(self.source)]
        return [spans[index] for index in self._kept]

    def names(self) -> np.ndarray:
        return self.exact[self._kinds[self._kept] == _VARIABLE]

    def remarks(self) -> list[str]:
        """The comments, and the strings that are not formulas."""
        return [self._tokens[index] for index in self._remarks()]

    def wording(self) -> np.ndarray:
        """What the writer was free to choose: variables' names, and phrases of the remarks."""
        return np.concatenate([self.names(), *map(prose, self.remarks())])

    def wording_spans(self) -> list[Span]:
        """Where each item of ``wording`` stands."""
        spans = [found.span() for found in _TOKEN.finditer(self.source)]
        places = [spans[index] for index in np.flatnonzero(self._kinds == _VARIABLE)]
        for index in self._remarks():
            start = spans[index][0]
            places += [(start + a, start + b) for a, b in prose_spans(self._tokens[index])]
        return places

    def _remarks(self) -> np.ndarray:
        return np.flatnonzero((self._kinds == _COMMENT) | (self._kinds == _TEXT))


class Outline:
    """A cell's shape without its variables, its ``=`` signs and its lines that only print.

    It stays much the same when a line is split in two, two are joined, or a check is deleted.
    """

    def __init__(self, code: Code) -> None:
        source = _PRINT.sub(lambda line: " " * len(line[0]), code.source)
        self._code = code if source == code.source else Code(source)
        shape = self._code.shape
        self._kept = np.flatnonzero((shape != hash("$")) & (shape != hash("=")))
        self.tokens = shape[self._kept]

    def spans(self) -> list[Span]:
        """Where each item of ``tokens`` stands."""
        spans = self._code.spans()
        return [spans[index] for index in self._kept]


def runs(tokens: np.ndarray, length: int) -> np.ndarray:
    """For each token, a hash of the ``length`` tokens around it, or of as many as there are."""
    if not len(tokens):
        return tokens
    return np.convolve(tokens, _FACTORS[:length])[length // 2 :][: len(tokens)]


def is_new(tokens: np.ndarray, length: int, known: np.ndarray) -> np.ndarray:
    """Which tokens stand in the middle of a whole run that is not in ``known``, which is sorted."""
    new = ~among(runs(tokens, length), known)
    new[: (length - 1) // 2] = new[max(len(new) - length // 2, 0) :] = False
    return new


def prose(text: str) -> np.ndarray:
    """A hash for each run of words. Case and punctuation are dropped, and all numbers are alike."""
    words = np.array(list(map(_word, _WORD.findall(text))), dtype=np.int64)
    return np.convolve(words, _FACTORS[:WORD_RUN], "valid") if len(words) >= WORD_RUN else words[:0]


def prose_words(text: str) -> list[tuple[int, Span]]:
    """Each word's hash, as ``prose`` reads it, and where it stands."""
    return [(_word(word[0]), word.span()) for word in _WORD.finditer(text)]


def prose_spans(text: str) -> list[Span]:
    """Where each item of ``prose`` stands."""
    words = [word.span() for word in _WORD.finditer(text)]
    return [(first[0], last[1]) for first, last in zip(words, words[WORD_RUN - 1 :], strict=False)]


def among(phrases: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which phrases are in ``others``, which is sorted."""
    return np.searchsorted(others, phrases, "right") > np.searchsorted(others, phrases)


@lru_cache(maxsize=2**14)
def _word(word: str) -> int:
    return hash("0" if word[0].isdigit() else word.casefold().replace("’", "").replace("'", ""))


@lru_cache(maxsize=2**14)
def _read(token: str) -> tuple[int, int, int]:
    """A token's kind, and the hashes of its shape and of itself."""
    kind, shape = _OTHER, token
    if token.startswith("#"):
        kind = _COMMENT
    elif token.startswith(("import ", "from ")):
        kind = _SKIPPED
    elif quote := _STRING.match(token):
        shape, token = '"', '"' + re.sub(r"""[\s"'\\]""", "", token[quote.end() :])
        if "~" not in token and "+" not in token:  # the question dictates a formula
            kind = _TEXT
    elif token.isidentifier() and token not in _PYTHON:
        kind, shape = _VARIABLE, "$"
    elif token.lstrip(".")[:1].isdigit() and not token.isdigit():
        shape = token = "0.0"
    return kind, hash(shape), hash(token)

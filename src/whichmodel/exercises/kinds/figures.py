"""A figure, for a person to mark."""

import base64
import hashlib
import io
from dataclasses import dataclass
from typing import Any

import numpy as np

from .base import FormError, Kind, wanted

#: The most characters of base64 in an answer.
MAX_FIGURE = 1_500_000
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
#: Pixels along the longer side: the first that gives a small enough file is used.
_SIDES = (1000, 700, 450)


@dataclass(frozen=True)
class Figure(Kind):
    """A matplotlib figure, or something drawn in one, read as a PNG file in base64."""

    def read(self, value: Any) -> str:
        figures = list(dict.fromkeys(_figures(value)))
        if not figures:
            raise wanted("a figure, as from `fig, ax = plt.subplots()`", value)
        if len(figures) > 1:
            raise FormError(f"The answer should be one figure; yours holds {len(figures)}.")
        (figure,) = figures
        if not figure.images and not any(a.has_data() or a.tables for a in figure.axes):
            raise FormError(
                "Your figure is empty. After `plt.show()`, and in each new cell, `plt.gcf()` "
                "starts a new one: set the answer in the cell that draws, before `plt.show()`."
            )
        for side in _SIDES:
            if len(text := _render(figure, side)) <= MAX_FIGURE:
                break
        return text

    def valid(self, plain: Any) -> bool:
        if not isinstance(plain, str) or len(plain) > MAX_FIGURE:
            return False
        try:
            return base64.b64decode(plain, validate=True).startswith(_PNG_SIGNATURE)
        except ValueError:
            return False

    def show(self, plain: str) -> str:
        return f"a figure ({hashlib.sha256(base64.b64decode(plain)).hexdigest()[:10]})"


def _figures(value: Any) -> list[Any]:
    """The figure that a value is drawn in, or those of its items."""
    import matplotlib.figure

    if isinstance(value, np.ndarray):
        value = list(value.flat) if value.dtype == object else []
    if isinstance(value, list | tuple):
        return [figure for item in value for figure in _figures(item)]
    owner = value.get_figure() if hasattr(value, "get_figure") else getattr(value, "figure", None)
    if isinstance(owner, matplotlib.figure.SubFigure):
        owner = owner.figure
    return [found for found in (value, owner) if isinstance(found, matplotlib.figure.Figure)]


def _render(figure: Any, side: int) -> str:
    file = io.BytesIO()
    figure.savefig(
        file,
        format="png",
        dpi=min(100, side / max(figure.get_size_inches())),
        bbox_inches="tight",
        metadata={"Software": None},
    )
    return base64.b64encode(file.getvalue()).decode("ascii")

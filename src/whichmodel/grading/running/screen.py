"""What a cell shows, kept for the marking page when that is asked for.

This module is also the matplotlib backend of a student's process. Like Jupyter's, it closes the
figures at ``plt.show()``, so that the next plot starts afresh.
"""

import base64
import io
from contextlib import suppress
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg as FigureCanvas

__all__ = ["SCREEN", "FigureCanvas", "show"]

MAX_TEXT = 20_000  # characters for a cell
MAX_PICTURES = 4 * 2**20  # bytes for a cell


class Screen(io.TextIOBase):
    """Stands for standard output. ``outputs`` holds ["text", ...] and ["image/png", ...] pairs."""

    def __init__(self) -> None:
        self.on = False
        self.outputs: list[list[str]] = []

    def _size(self, kind: str) -> int:
        return sum(len(content) for other, content in self.outputs if other == kind)

    def write(self, text: str) -> int:
        if self.on and (kept := text[: MAX_TEXT - self._size("text")]):
            if not self.outputs or self.outputs[-1][0] != "text":
                self.outputs.append(["text", ""])
            self.outputs[-1][1] += kept
        return len(text)

    def draw(self, figure: Any) -> None:
        if not self.on or not figure.axes:
            return
        with io.BytesIO() as picture, suppress(Exception):  # a figure may be past drawing
            figure.savefig(picture, format="png", dpi=80, bbox_inches="tight")
            if self._size("image/png") + picture.tell() <= MAX_PICTURES:
                self.outputs.append(["image/png", base64.b64encode(picture.getvalue()).decode()])


SCREEN = Screen()


def show(*args: object, **kwargs: object) -> None:
    import matplotlib.pyplot as plt

    for number in plt.get_fignums():
        SCREEN.draw(plt.figure(number))
    plt.close("all")

"""What resampling draws or holds out as a whole."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..matrix.design import Design
from ..matrix.frame import per_row


@dataclass(frozen=True, eq=False)
class Units:
    """Single rows, or groups of them."""

    count: int
    codes: np.ndarray | None = None  # each row's group

    @classmethod
    def of(cls, design: Design, groups: Any) -> "Units":
        if groups is None:
            return cls(design.n)
        frame = design.frame
        # A value for each row of the table, or for each row that the model uses.
        if isinstance(groups, str) or np.shape(groups) != (len(frame.source),):
            labels = per_row(groups, frame.data, "groups")
        else:
            labels = per_row(groups, frame.source, "groups").iloc[frame.rows]
        codes, found = pd.factorize(labels)
        if codes.min() < 0:
            raise ValueError(
                f"groups is missing in {(codes < 0).sum()} of the model's rows. Fill it in, or "
                "drop them."
            )
        if len(found) < 2:
            raise ValueError("groups has a single value, so there is nothing to hold out.")
        return cls(len(found), codes)

    @property
    def noun(self) -> str:
        return "rows" if self.codes is None else "groups"

    def rows(self, drawn: np.ndarray) -> np.ndarray:
        """The rows of the drawn units, in the table's order, each as often as it was drawn."""
        times = np.bincount(drawn, minlength=self.count)
        times = times if self.codes is None else times[self.codes]
        return np.arange(len(times)).repeat(times)

    def share(self, fraction: float) -> int:
        """How many units make up a fraction, leaving some on each side."""
        size = round(fraction * self.count)
        if not 0 < size < self.count:
            raise ValueError(
                f"fraction={fraction} of {self.count} {self.noun} leaves one side empty."
            )
        return size

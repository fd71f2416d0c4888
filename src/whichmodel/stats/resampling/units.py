"""What resampling draws or holds out as a whole."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..estimators import Estimator
from ..matrix.design import Design
from ..matrix.frame import per_row


@dataclass(frozen=True, eq=False)
class Units:
    """Single rows, or groups of them. The rows are those of `Estimator.one_row_each`."""

    count: int
    codes: np.ndarray | None  # each row's group
    origins: np.ndarray  # each row's position among the model's own: a row of 3 people has 3

    @classmethod
    def of(cls, estimator: Estimator, groups: Any) -> "Units":
        """The given `groups`, or else those of a random intercept, or else rows."""
        origins = estimator.rows_of_people()
        labels = estimator.groups if groups is None else _labels(estimator.design, groups)
        if labels is None:
            return cls(len(origins), None, origins)
        codes, found = pd.factorize(labels)
        if codes.min() < 0:
            raise ValueError(
                f"groups is missing in {(codes < 0).sum()} of the model's rows. Fill it in, or "
                "drop them."
            )
        if len(found) < 2:
            raise ValueError("groups has a single value, so there is nothing to hold out.")
        return cls(len(found), codes[origins], origins)

    @property
    def noun(self) -> str:
        return self.row_noun if self.codes is None else "groups"

    @property
    def row_noun(self) -> str:
        return "rows" if len(self.origins) == self.origins[-1] + 1 else "people"

    def keep_together(self, groups: np.ndarray | None) -> bool:
        """Whether each of some other `groups`, if there are any, lies within one unit."""
        if groups is None:
            return True
        codes = np.arange(self.count) if self.codes is None else self.codes
        return bool(pd.Series(codes).groupby(groups).nunique().max() == 1)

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


def _labels(design: Design, groups: Any) -> pd.Series:
    """From a column's name, or a value for each row of the table or each that the model uses."""
    frame = design.frame
    if isinstance(groups, str) or np.shape(groups) != (len(frame.source),):
        return per_row(groups, frame.data, "groups")
    return per_row(groups, frame.source, "groups").iloc[frame.rows]

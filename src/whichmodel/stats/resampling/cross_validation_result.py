"""What cross-validation returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..estimators.estimate import TIE
from ..report import Report, dropped_line, table_property

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Report):
    """The result of `cross_validate`.

    Attributes
    ----------
    folds : DataFrame
        A row per ``candidate``, ``repeat`` and ``fold``: the ``n`` rows held out and their total
        ``weight``, their mean ``error``, the ``terms`` and ``p`` coefficients of the model that
        predicted them, and how many needed something ``unseen`` in training, such as a level.
    table : DataFrame
        By candidate: the mean ``error`` of all held-out rows, its ``std_error``, and the mean
        ``p``. The standard error is the folds' standard deviation over the root of the number
        that cover the rows once, averaged over repeats.
        Folds share training rows, so it is only a rough guide.
    error : float
        That of the only candidate.
    std_error : float
        Its standard error.
    best
        The candidate with the least error.
    one_se
        The one with the fewest coefficients whose error is within a standard error of that.
    """

    _folds: pd.DataFrame
    measure: str
    held_out: str
    n: int
    n_dropped: int

    @table_property
    def folds(self) -> pd.DataFrame:
        return self._folds

    @table_property
    def table(self) -> pd.DataFrame:
        folds, rows = self._folds, {}
        error, weight, p = (folds[column].to_numpy() for column in ("error", "weight", "p"))
        repeats = folds["repeat"].max() + 1
        folds_to_cover_rows = self.n / folds["n"].mean()
        codes, names = pd.factorize(folds["candidate"])
        for i, name in enumerate(names):
            own = codes == i
            std_error = _std_error(error[own].reshape(repeats, -1), folds_to_cover_rows)
            rows[name] = np.average(error[own], weights=weight[own]), std_error, p[own].mean()
        index = pd.Index(list(rows), name="candidate", tupleize_cols=False)
        return pd.DataFrame(list(rows.values()), index, ["error", "std_error", "p"])

    @property
    def error(self) -> float:
        return self._only("error")

    @property
    def std_error(self) -> float:
        return self._only("std_error")

    def _only(self, column: str) -> float:
        if len(self.table) > 1:
            raise ValueError(f"There are {len(self.table)} candidates: see .table[{column!r}].")
        return float(self.table[column].iloc[0])

    @property
    def best(self) -> Any:
        return self._simplest_within(0.0)

    @property
    def one_se(self) -> Any:
        return self._simplest_within(np.nan_to_num(self.table.loc[self.best, "std_error"]))

    def _simplest_within(self, slack: float) -> Any:
        error = self.table["error"]
        close = self.table[error <= error.min() * (1 + TIE) + slack]
        return close.sort_values(["p", "error"], kind="stable").index.tolist()[0]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Each candidate's error with a standard error either side; for one, each fold's error."""
        from ..plots.resampling import plot_candidates, plot_folds

        if len(self.table) == 1:
            return plot_folds(self.folds, self.error, self.measure, ax)
        return plot_candidates(self.table, self.best, self.one_se, self.measure, ax)

    def _report(self) -> tuple[list[str], pd.DataFrame]:
        folds, repeats = self.folds["fold"].max() + 1, self.folds["repeat"].max() + 1
        again = f", drawn {repeats} times" if repeats > 1 else ""
        lines = [f"Mean {self.measure} on {folds} folds of held-out {self.held_out}{again}"]
        if len(self.table) > 1:
            lines.append(f"Least error: {self.best}. One-standard-error rule: {self.one_se}.")
        if unseen := self.folds["unseen"].sum():
            lines.append(
                f"{unseen} predictions needed a level or an effect that their training rows "
                "could not estimate."
            )
        return lines + dropped_line(self.n_dropped), self.table


def _std_error(errors: np.ndarray, folds_to_cover_rows: float) -> float:
    """The standard error of the mean of `errors`, which are repeats by folds."""
    count = errors.shape[1]
    if count == 1:
        return np.nan
    independent = min(count, folds_to_cover_rows)  # holding a row out twice adds nothing
    with np.errstate(invalid="ignore"):
        return errors.std(axis=1, ddof=1).mean() / np.sqrt(independent)

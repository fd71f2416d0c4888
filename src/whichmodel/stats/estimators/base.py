"""The one interface through which the rest of the library sees a kind of model."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ..formula import Formula, Submodel
from ..matrix.design import Design, Encoded
from ..matrix.frame import Response, numeric_response
from ..matrix.values import Values
from ..messages import listing, warn
from .estimate import PROBLEMS, Estimate, Scores
from .qr import QR
from .scorer import Scorer
from .shifts import factorise_design

MAX_PEOPLE = 5_000_000  # that a table of counts may be written out to, one row each
_LINK_POINTS = np.array([0.3, 0.6])


class Estimator(ABC):
    """One kind of model on one design. It fits and scores that model and any of its submodels.

    A subclass must give its `name`, `solve` and `loglik`. The defaults of everything else suit
    normal errors about a linear predictor.
    """

    name: ClassVar[str]  # as in `family=`
    family_class: ClassVar[Any] = None  # statsmodels' family, which has R's default link
    reported_as: ClassVar[str] = "glm"  # the kind of result: a key of `interop.results.RESULTS`
    criteria: ClassVar[tuple[Any, ...]] = ("aic", "aicc", "bic")  # those that are defined
    extra_parameters: ClassVar[int] = 1  # counted besides the coefficients, such as a variance
    continuous: ClassVar[bool] = True  # a density, which a perfect fit makes infinite
    weights_are_counts: ClassVar[bool] = False  # of how often a row was seen; or else precisions
    reports_rss: ClassVar[bool] = False  # whether tables show sums of squares, as R's lm does
    loss_name: ClassVar[str] = "squared error"  # what `row_losses` measures
    deviances_compare: ClassVar[bool] = True  # or else submodels are ordered by log-likelihood
    fixed_dispersion: ClassVar[bool] = False  # whether the mean alone decides the variance
    has_likelihood: ClassVar[bool] = True  # or else `loglik` is only an ingredient of QAIC

    def __init__(self, design: Design, family: Any = None, known_qr: QR | None = None) -> None:
        """`family` is an instance of `family_class`. `known_qr` saves factoring the design."""
        self.design, self.family, self._known_qr = design, family, known_qr

    @classmethod
    def read_response(cls, values: Values, weights: np.ndarray | None, label: str) -> Response:
        """The response as numbers. One that this kind of model cannot have is refused."""
        return Response(numeric_response(values, label, max_columns=1)[:, 0].copy(), weights)

    @property
    def formula(self) -> Formula:
        return self.design.formula

    @property
    def n(self) -> int:
        """The number of observations that criteria count. For rows, use `design.n`."""
        return self.design.n if self.people is None else int(self.people.sum())

    @property
    def people(self) -> np.ndarray | None:
        """How many people each row counts, for a 0/1 response or a count with whole weights."""
        return None

    def rows_of_people(self) -> np.ndarray:
        """Each row's position, once for each of its `people`."""
        if self.people is None:
            return np.arange(self.design.n)
        if self.n > MAX_PEOPLE:
            raise ValueError(
                f"The weights count {self.n:,} people, and resampling draws people one by one, "
                f"up to {MAX_PEOPLE:,}. To resample the rows of a yes-or-no response, write "
                "cbind(successes, failures)."
            )
        return np.arange(self.design.n).repeat(self.people)

    def one_row_each(self) -> Self:
        """The same model, with one row for each of its `people`."""
        return self

    @property
    def groups(self) -> np.ndarray | None:
        """Each row's group, for a random intercept."""
        return None

    @property
    def event(self) -> str | None:
        """For a response with two named levels, the one whose probability is modelled."""
        return None

    @property
    def theta(self) -> float | None:
        """The negative binomial's estimated shape."""
        return None

    @property
    def fitted_family(self) -> Any:
        """statsmodels' family, with any parameter of its own at the estimate."""
        return self.family

    @property
    def deviance_name(self) -> str:
        return "rss" if self.reports_rss else "deviance"

    # Fitting

    @abstractmethod
    def solve(self, columns: list[int], start: Any = None, rough: bool = False) -> Estimate:
        """Fit the response to some columns of the design. Every fit and score comes from here.

        `start` is that of a similar model's estimate. A `rough` estimate is only to be scored: it
        may be less precise, and its covariance and dispersion may be wrong.
        """

    @cached_property
    def estimate(self) -> Estimate:
        """The estimate of the whole model."""
        return self.solve(self.design.layout.columns(self.formula.full))

    @cached_property
    def qr(self) -> QR:
        """The triangular factor of the weighted design, which shows what is aliased."""
        if self._known_qr is not None:
            return self._known_qr
        return factorise_design(self.design)

    def subset(self, model: Submodel) -> Self:
        """The estimator of a submodel, on the same rows."""
        if model == self.formula.full:
            return self
        columns = self.design.columns(model)
        known_qr = None if columns is None else self.qr.with_columns(columns)
        return type(self)(self.design.subset(model), self.family, known_qr)

    def take(self, rows: np.ndarray, pieces: Sequence["Estimator"] = ()) -> Self:
        """The estimator of the same model on some of its rows, which may repeat.

        If other results of `take` divide those rows among them, and the design is `rowwise`, pass
        them as `pieces`: their factors are then merged, without reading the rows again.
        """
        design = self.design.take(rows)
        known_qr = factorise_design(design, [piece.qr for piece in pieces]) if pieces else None
        return type(self)(design, self.family, known_qr)

    @property
    def coefficient_names(self) -> list[str]:
        return [self.design.layout.names[j] for j in self.estimate.columns]

    @property
    def aliased(self) -> tuple[str, ...]:
        """The names of the columns that have no coefficient."""
        kept = set(self.estimate.columns)
        if len(kept) == self.design.layout.width:
            return ()
        return tuple(name for j, name in enumerate(self.design.layout.names) if j not in kept)

    def warn_of_aliasing(self) -> None:
        if self.aliased:
            cause = "they are constant, empty or determined by earlier columns"
            if self.estimate.rank == self.design.n:
                cause = f"there are only {self.design.n} rows"
            warn(
                f"These columns are aliased and have no coefficient, as {cause}: "
                f"{listing(self.aliased)}."
            )

    def warn_of_overdispersion(self) -> None:
        """Name the family to use, if counts vary plainly more than this one allows."""
        return

    def warn_of_tests(self, terms: Sequence[int]) -> None:
        """Say so if the tests of these terms reject too often."""
        return

    def allowing_overdispersion(self) -> "Estimator":
        """The estimator to make intervals from: one that does not take the variance on trust."""
        return self

    def warn_of_problem(self, role: str = "The model") -> None:
        if problem := self.estimate.problem:
            warn(f"{role} {self.formula} shows {problem}: {PROBLEMS[problem]}.")

    # Scoring

    @abstractmethod
    def loglik(self, estimate: Estimate) -> float:
        """The maximised log-likelihood of this model or of a submodel, as R's `logLik` gives it."""

    @property
    def c_hat(self) -> float:
        """What the criteria divide the log-likelihood by, when this is the largest model."""
        return 1.0

    def step_charge(self, penalty: float) -> float:
        """What R's `extractAIC` charges for each of the `extra_parameters`, given its k."""
        return 2.0

    def scores_of(self, estimate: Estimate) -> Scores:
        k = estimate.rank + self.extra_parameters
        return Scores(estimate.deviance, estimate.rank, self.loglik(estimate), k, estimate.problem)

    def score(self, model: Submodel, start: Any = None) -> tuple[Scores, Any]:
        """A submodel's scores, and the start that it offers to similar models."""
        columns = self.design.columns(model)
        if columns is None:
            recoded = self.subset(model)
            columns = recoded.design.layout.columns(recoded.formula.full)
            estimate = recoded.solve(columns, start, rough=True)
        else:
            estimate = self.solve(columns, start, rough=True)
        return self.scores_of(estimate), estimate.start

    def scorer(self) -> Scorer:
        """A new scorer of many submodels, for one search."""
        return Scorer(self.score, self.formula.full)

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with no terms. For least squares it is the total sum of squares."""
        return self.solve(self.design.layout.columns(())).deviance

    @cached_property
    def perfect_deviance(self) -> float:
        """The deviance at or below which a fit is perfect, and the likelihood unbounded."""
        return 0.0 if self.continuous else -math.inf

    @property
    def leaves_variance(self) -> bool:
        """Whether the whole model leaves residuals from which to estimate a variance."""
        return self.estimate.rank < self.n and self.estimate.deviance > self.perfect_deviance

    def need_least_squares(self, what: str) -> None:
        """Refuse `what`, unless this is least squares."""
        raise ValueError(f"{what} is defined for least squares only. Use AIC, AICc or BIC.")

    # Predicting

    def predict(
        self, rows: Encoded, coefficients: np.ndarray | None = None, *, linear: bool = False
    ) -> np.ndarray:
        """The means of some rows, or their `linear` predictor. Every prediction comes from here.

        The rows have one column for each coefficient: by default, for each of the estimate's.
        """
        if coefficients is None:
            coefficients = self.estimate.coefficients
        eta = rows.matrix @ coefficients
        if rows.offset is not None:
            eta = eta + rows.offset
        return eta if linear else self.inverse_link(eta)

    def predict_average(
        self, rows: Encoded, coefficients: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """The weighted mean of several models' predictions. Each has a row of `coefficients`."""
        total = np.zeros(len(rows.matrix))
        for own, weight in zip(coefficients, weights, strict=True):
            total += weight * self.predict(rows, own)
        return total

    def link(self, mu: np.ndarray) -> np.ndarray:
        return mu

    def inverse_link(self, eta: np.ndarray) -> np.ndarray:
        return eta

    @property
    def link_values(self) -> tuple[float, ...]:
        """The link at two points, which tells links apart whatever class implements them."""
        return tuple(np.round(self.link(_LINK_POINTS), 9))

    @property
    def has_log_link(self) -> bool:
        return self.link_values == tuple(np.round(np.log(_LINK_POINTS), 9))

    def row_losses(self, y: np.ndarray, mu: np.ndarray) -> np.ndarray:
        """Each row's unweighted share of the deviance, if this model predicts `mu` for `y`."""
        return (y - mu) ** 2

    @property
    def loss_scale(self) -> str:
        """Models with the same one have `row_losses` that can be compared."""
        return self.name

    def leave_one_out_errors(self) -> np.ndarray | None:
        """Each row's squared error when it is left out; None if that takes refitting."""
        return None

    # Uncertainty

    def error_df(self, rank: Any) -> Any:
        """The degrees of freedom of t and F tests. Infinite means normal and χ² tests."""
        return self.n - rank

    def interval_errors(self, estimate: Estimate, rows: np.ndarray) -> tuple[Any, Any]:
        """The standard errors and degrees of freedom for intervals of `rows @ coefficients`."""
        spread = rows @ estimate.half_covariance
        errors = np.sqrt(estimate.dispersion * np.vecdot(spread, spread))
        return errors, np.full(len(rows), self.error_df(estimate.rank))

    def with_shared_dispersion(self, estimate: Estimate) -> Estimate:
        """A smaller model's estimate, with this one's dispersion if that is fixed for them all."""
        return estimate

    def decorrelate(self, values: np.ndarray) -> np.ndarray:
        """Weighted values, a row for each row, transformed so that the errors are independent."""
        return values

    def working_values(self, eta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """At a linear predictor, each row's working weight and its part in the score."""
        response = self.design.response
        weights = response.weights_or_ones
        return weights, weights * (response.y - eta)

    def loadings(self) -> np.ndarray:
        """Every column as a combination of the estimated ones, all scaled to norm 1."""
        r = self.qr.r
        return np.linalg.lstsq(r[:, self.estimate.columns], r[:, :-1])[0]

    def undetermined(self, matrix: np.ndarray) -> np.ndarray:
        """The new rows that break a linear relation which held among the training rows' columns."""
        if self.estimate.rank == matrix.shape[1]:
            return np.zeros(len(matrix), dtype=bool)
        scaled = matrix / self.qr.norms
        gap = np.abs(scaled - scaled[:, self.estimate.columns] @ self.loadings())
        return gap.max(axis=1, initial=0) > 1e-4 * np.abs(scaled).max(axis=1, initial=0)

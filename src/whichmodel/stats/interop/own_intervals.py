"""What `coefficients` needs of a result of inference."""

import pandas as pd

from ..estimators import Estimator


class OwnIntervals:
    """A result whose intervals allow for something that those of a plain fit do not."""

    level: float

    @property
    def table(self) -> pd.DataFrame:
        raise NotImplementedError

    @property
    def estimator(self) -> Estimator:
        """A model with the response and the link that the coefficients belong to."""
        raise NotImplementedError

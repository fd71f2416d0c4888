import numpy as np
import pandas as pd
import pytest

import whichmodel as wm


def table(**columns):
    return pd.DataFrame(
        {"y": np.sin(np.arange(12.0))} | {k: np.resize(v, 12) for k, v in columns.items()}
    )


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": ["oui", "Oui ", "non"]}, "both 'oui' and 'Oui '"),
        ({"day": ["01/02/2024", "03/02/2024"]}, "dates as text"),
        ({"patient_id": np.arange(12) * 7 % 12 + 500}, "only numbers the rows"),
    ],
)
def test_doubtful_columns_are_pointed_out(columns, message):
    with pytest.warns(wm.ModelWarning, match=message):
        wm.fit("y ~ .", table(**columns))


def test_decimal_commas_get_their_own_cure():
    with pytest.raises(ValueError, match="decimal=','"):
        wm.fit("y ~ x", table(x=["103,9", "99,1"]))


def test_a_name_with_a_space_is_named_in_the_error():
    with pytest.raises(ValueError, match="between 'Poids' and 'kg'.*backticks"):
        wm.fit("y ~ Poids kg", table(**{"Poids kg": [1, 2, 4]}))

"""These fail when one of numba's private options moves, or stops doing its job."""

import numba
import numpy as np
import pytest
from numba.core.errors import NumbaError

from whichmodel.stats.estimators.branch_and_bound import numba_compat


def test_a_helper_is_compiled_and_has_no_wrapper():
    double = numba_compat.helper(lambda x: 2 * x)
    assert numba.njit(lambda x: double(x), **numba_compat.OPTIONS)(4) == 8
    code = double.inspect_llvm(double.signatures[0])
    assert "cpython" not in code
    assert "cfunc" not in code


def test_reference_counting_is_off():
    with pytest.raises((NumbaError, RuntimeError), match="NRT"):
        numba.njit(lambda n: np.zeros(n).sum(), **numba_compat.OPTIONS)(3)


def test_the_cache_is_filed_under_a_checksum_of_the_sources():
    from whichmodel.stats.estimators.branch_and_bound.search import _resume

    assert _resume.py_func.__qualname__.startswith("_resume_")
    assert _resume.py_func.__qualname__ in _resume._cache._impl.filename_base

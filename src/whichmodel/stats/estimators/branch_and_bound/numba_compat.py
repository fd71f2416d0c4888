"""Every private option of numba's that this package uses. pyproject.toml caps its version."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

# Nothing compiled allocates, so reference counting is off. Sums may be reordered, which lets them
# use vector instructions, but infinities and NaN keep their meaning.
OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
    "no_cfunc_wrapper": True,
}
# Helpers can be called only from compiled code, which saves compiling their Python wrappers.
HELPER_OPTIONS: dict[str, Any] = OPTIONS | {"no_cpython_wrapper": True}
helper = numba.njit(forceinline=False, **HELPER_OPTIONS)
inlined = numba.njit(forceinline=True, **HELPER_OPTIONS)


def entry_point(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and keep its machine code for later processes."""
    # numba files its cache under the function's name, and does not notice changes in other modules.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += f"_{zlib.crc32(sources):x}"
    try:
        return numba.njit(function, cache=True, nogil=True, **OPTIONS)
    except RuntimeError:  # no folder for the cache is writable
        return numba.njit(function, nogil=True, **OPTIONS)


def has_machine_code(entry: Any) -> bool:
    """Whether an `entry_point` has been compiled, by this process or an earlier one."""
    if entry.signatures:
        return True
    folder = entry.stats.cache_path
    return folder is not None and any(Path(folder).glob(f"*{entry.py_func.__qualname__}*.nbi"))

"""Whether the compiled search is worth the wait, where every model could be scored instead.

Scoring them all takes work of about models × columns², at some 2 ns each. The work adds up over a
process, so that a long loop of small searches also turns to the compiled one in the end.
"""

LOADING = 2e8  # the work that takes as long as importing numba and loading saved machine code
COMPILING = 2e9  # about half of what takes as long as compiling, and within `all_subsets`' limit

_work_so_far = 0


def worth_the_wait(models: int, columns: int) -> bool:
    global _work_so_far
    _work_so_far += models * columns**2
    if _work_so_far <= LOADING:
        return False
    if _work_so_far > COMPILING:
        return True
    from .search import is_compiled  # numba is slow to import

    return is_compiled()

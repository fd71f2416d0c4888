"""What has no peer to race: cold starts, growth with the data, workers, and the commands."""

import io
import os
import statistics
import subprocess
import sys
import time
import tracemalloc
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import whichmodel as wm
from whichmodel.exercises import load_practice

from .problems import bodyfat, evals, generated
from .timing import duration, header, row, timed

CHECKOUT = Path(__file__).parents[1]
COMMAND = Path(sys.executable).with_name("whichmodel")


def process(*command, times=5, **environment):
    """The median seconds that a new process takes."""
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        subprocess.run(
            command, check=True, capture_output=True, cwd=CHECKOUT, env=os.environ | environment
        )
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def cold():
    """New processes."""
    python = partial(process, sys.executable, "-c")
    baseline = python("import statsmodels.formula.api")
    header("new process", "time", "over `import statsmodels.formula.api`")
    first = "import whichmodel as wm; wm.best_subsets('y ~ .', wm.load('noise')).table"
    small = first.replace("~ .", "~ " + " + ".join(f"X{j}" for j in range(1, 13)))
    with TemporaryDirectory() as cache:
        for name, seconds in {
            "`import statsmodels.formula.api`": baseline,
            "`import whichmodel`": python("import whichmodel"),
            "`from whichmodel import *`": python("from whichmodel import *"),
            "`whichmodel --help`": process(COMMAND, "--help"),
            "first `best_subsets`, 12 terms, empty cache": python(small, NUMBA_CACHE_DIR=cache),
            "first `best_subsets`, empty cache": python(first, times=1, NUMBA_CACHE_DIR=cache),
            "first `best_subsets`, later": python(first, NUMBA_CACHE_DIR=cache),
        }.items():
            row(name, duration(seconds), f"{seconds / baseline:.2f}")


def peak(call):
    """The most bytes that a call holds at once."""
    tracemalloc.start()
    call()
    held = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return held


def growth():
    """Time and memory as the rows and the models multiply."""
    header("work", "time", "peak memory", "over the design matrix")
    for n in (100_000, 1_000_000):
        problem = generated(n, 50)

        def search(_=None, problem=problem):
            return wm.step(*problem).fit.params

        held = peak(search)
        row(
            f"formula to `step(...).fit`, {n:,} × 50",
            duration(timed(search)[0]),
            f"{held / 1e6:.0f} MB",
            f"{held / (8 * 51 * n):.2f}",
        )
    problem = generated(500, 20)

    def every(_=None):
        return len(wm.all_subsets(*problem).table)

    row(
        "`all_subsets(...).table`, 2^20 models",
        duration(timed(every)[0]),
        f"{peak(every) / 1e6:.0f} MB",
        "",
    )


def workers():
    """One worker against two. Each pair of workers starts cold."""
    from joblib.externals.loky import get_reusable_executor

    header("`stability` on bodyfat", "`n_jobs=1`", "`n_jobs=2`")
    full = wm.fit(*bodyfat())
    for repeats in (100, 5000, 50_000):
        times = [
            timed(
                lambda _, n_jobs=n_jobs, repeats=repeats: (
                    wm.stability(full, repeats=repeats, seed=1, n_jobs=n_jobs).table
                ),
                lambda: get_reusable_executor().shutdown(),
            )[0]
            for n_jobs in (1, 2)
        ]
        row(f"{repeats:,} resamples", *map(duration, times))


def _practice_checks():
    """The mean seconds to check each of a practice set's own solutions, from a fresh key."""
    practice = load_practice(CHECKOUT / "notebooks/exercises/02-backward-elimination.ipynb")
    set_up = next(cell for cell in practice.student_copy()["cells"] if cell["cell_type"] == "code")
    answers = {}
    with redirect_stdout(io.StringIO()):
        for cell in practice.cells:
            if cell["cell_type"] == "code" and "key" not in cell["metadata"].get("tags", []):
                exec("".join(cell["source"]), answers)
        checks = [f"check({name!r})" for name in practice.key.questions]
        code = "\n".join(["".join(set_up["source"]), *checks])
        return timed(lambda _: exec(code, answers))[0] / len(checks)


def rest():
    """The other calls and commands."""
    header("work", "evals", "100,000 × 30")
    calls = {
        "`compare`, two models": lambda fit: wm.compare({"full": fit, "chosen": wm.step(fit).fit}),
        "`cross_validate(select=wm.step)`": lambda fit: (
            wm.cross_validate(fit, select=wm.step).table
        ),
        "`split_inference`": lambda fit: wm.split_inference(fit).table,
        "`selective_inference`": lambda fit: wm.selective_inference(wm.step(fit)).table,
    }
    problems = [evals(), generated(100_000, 30)]
    for name, call in calls.items():
        row(name, *(duration(timed(call, partial(wm.fit, *problem))[0]) for problem in problems))
    header("work", "time")
    row("a practice check, mean over set 2", duration(_practice_checks()))
    with TemporaryDirectory() as out:
        row(
            "`whichmodel release assignments/hw1`",
            duration(process(COMMAND, "release", "assignments/hw1", "--out", out, times=1)),
        )
    row("`whichmodel build`", duration(process(COMMAND, "build", times=1)))

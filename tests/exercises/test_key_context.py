"""Inside a key, a selected fit may be resampled and no progress bar shows."""

import warnings

import numpy as np
import pandas as pd
import pytest

import whichmodel as wm
from whichmodel.exercises import Key, Mistake
from whichmodel.exercises.feedback import PracticeChecks
from whichmodel.exercises.key import run_key
from whichmodel.exercises.workings import Workings
from whichmodel.stats import progress

NOISE = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 5)), columns=list("yabde"))
CHOSEN = wm.step("y ~ .", NOISE, penalty=0.1)


def leak():
    list(progress.progress(range(3), "steps"))
    return wm.cross_validate(CHOSEN.fit, seed=1).error


def test_every_part_of_a_key_may_leak_and_shows_no_bar(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 0)
    key = Key()

    @key.shared
    def shared():
        return leak()

    @key.number("error")
    def _(shared):
        yield leak() + shared
        yield Mistake("leaked", leak(), message="Leaked.")

    @key.function("function", [()])
    def _():
        yield leak

    workings = Workings(key, wm.load)
    number, function = map(workings.solve, key.questions.values())
    found = [number.right / 2, number.mistakes[0][1], *function.right]
    found += key.questions["function"].kind.expect(leak)
    run_key("found.append(leak())", "key.py", {"key": key, "found": found, "leak": leak})
    assert capsys.readouterr().err == ""
    refitted = wm.cross_validate(wm.fit(CHOSEN.formula, NOISE), seed=1).error
    assert found == pytest.approx([refitted] * 5)


@pytest.mark.parametrize("ask", [lambda check, ns: check("size", ns), PracticeChecks.summary])
def test_a_keys_warnings_stay_out_of_a_students_check(ask):
    key = Key()

    @key.number("size")
    def _():
        yield len(wm.step("y ~ a + I(2 * a)", NOISE, penalty=0).terms)

    with warnings.catch_warnings(action="error"):
        assert ask(PracticeChecks(key), {"size": 1}).passed


def test_a_key_that_is_waiting_for_its_mistakes_allows_nothing_outside():
    key = Key()

    @key.number("error")
    def _():
        yield 1.5
        yield Mistake("leaked", leak(), message="Leaked.")

    Workings(key, wm.load).solve(key.questions["error"])
    with pytest.raises(ValueError, match="select="):
        leak()

"""The mutant check: the slips that it makes, and what it tells an author."""

import ast
import re
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whichmodel as wm
from whichmodel.exercises import Key, Mistake, assignment_template, audit, cells, load_assignment
from whichmodel.exercises.kinds.functions import decode, encode
from whichmodel.exercises.marking import Workings
from whichmodel.exercises.mutants import try_mutants
from whichmodel.exercises.mutations import mutations
from whichmodel.exercises.perturbing import perturbed
from whichmodel.exercises.stepping import Program

LARGEST = "def f(values):\n    return max(values)"


def verdicts(source, calls, right, *mistakes):
    key, namespace = Key(), {}
    key.function("f", calls)(lambda: (yield from [right, *mistakes]))
    exec(source, namespace)
    return try_mutants(key.questions["f"], [cells.code(source)], namespace, Workings(key, wm.load))


def faults(*arguments):
    return [verdict.fault for verdict in verdicts(*arguments) if verdict.fault]


@pytest.mark.parametrize(
    "line, slip",
    [
        ("return x < y", "return x <= y"),
        ("return x < y", "return x > y"),
        ("return min(x)", "return max(x)"),
        ("return x.idxmin()", "return x.idxmax()"),
        ("return np.argmax(x)", "return np.argmin(x)"),
        ("return sorted(x)", "return sorted(x, reverse=True)"),
        ("return sorted(x, reverse=True)", "return sorted(x)"),
        ("return np.sort(x)", "return np.sort(x)[::-1]"),
        ("return x + 1", "return x + 2"),
        ("return x + 1", "return x - 1"),
        ("return range(x)", "return range(1, x)"),
        ("return range(1, x)", "return range(1, x + 1)"),
        ("return x[:y]", "return x[:y - 1]"),
        ("return x[:y]", "return x[y:]"),
        ("return np.sqrt(x)", "return x"),
        ("return x.iloc[y]", "return x"),
        ("return x / y", "return x / x"),
        ("for i in x:\n        y += i\n    return y", "y += i\n        return y"),
    ],
)
def test_the_usual_slips_are_made(line, slip):
    (function,) = ast.parse(f"def f(x, y):\n    {line}").body
    original = ast.unparse(function)
    texts = [ast.unparse(change.function) + "\n" for change in mutations(function)]
    assert any(f"{slip}\n" in text for text in texts)
    assert len(set(texts)) == len(texts) and f"{original}\n" not in texts
    assert ast.unparse(function) == original


def test_a_wrong_survivor_is_shown_with_its_cure():
    said = faults(LARGEST, [([2.0],), ([5.0, 5.0],)], max)
    (fault,) = [fault for fault in said if "min" in fault]
    assert "has `return min(values)` in place of `return max(values)` is marked as right" in fault
    assert "Add to the end of `calls` an input on which it is wrong, such as (`[" in fault
    assert faults(LARGEST, [([2.0],), ([5.0, 5.0],), ([1.0, 4.0, 3.0],)], max) == []


def test_an_argument_that_never_changes_is_found():
    source = "def f(values, name):\n    return values[name]"
    calls = [({"a": 1.5, "b": 3.0}, "a"), ({"a": 2.5, "b": 7.0}, "a")]
    (fault,) = faults(source, calls, dict.get)
    assert "ignores `name`" in fault


def test_the_solutions_helpers_are_mutated_too():
    source = "def top(values):\n    return max(values)\ndef f(values):\n    return top(values)"
    assert "`return min(values)`" in " ".join(faults(source, [([2.0],), ([5.0, 5.0],)], max))


def test_an_equivalent_mutant_is_no_fault():
    source = "def f(x):\n    return x if x > 0 else -x"
    found = verdicts(source, [(2.5,), (-3.5,), (0.5,), (-0.5,)], abs)
    assert [v.mutant.description for v in found if v.outcome != "killed"] == [
        "has `return x if x >= 0 else -x` in place of `return x if x > 0 else -x`"
    ]
    assert not any(verdict.fault for verdict in found)


def test_a_line_that_no_input_reaches_is_never_called_equivalent():
    source = "def f(x):\n    if x > 1e9:\n        return x + 7\n    return x"
    assert "`return x + 8`" in " ".join(faults(source, [(2.5,), (3.5,)], lambda x: x))


def test_a_dismissal_needs_a_reason_and_covers_one_mutant():
    calls = [([2.0],), ([5.0, 5.0],)]
    source = "def f(values):\n    return max(values) + 0 * len(values)"
    first, *rest = faults(source, calls[:1], max)
    comment = re.search('"(# Dismiss.*)"', first)[1]
    assert rest and faults(f"{source}\n{comment}\n", calls[:1], max) == [first, *rest]
    assert faults(f"{source}\n{comment} lists hold one value.", calls[:1], max) == rest


def test_a_mutant_that_is_taken_for_another_mistake_is_found():
    first = Mistake("first", lambda values: values[0], message="This is the first value.")
    calls = [([1.0, 2.0, 4.0],), ([3.0, 5.0],)]
    (fault,) = faults(LARGEST, calls, max, first)
    assert "`return min(values)`" in fault and "told that it made the mistake first" in fault
    assert faults(LARGEST, [*calls, ([2.0, 1.0, 6.0],)], max, first) == []
    assert faults(LARGEST, calls, max, Mistake("lowest_chosen", min)) == []


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n        pass",
        "while True:\n        try: x += 1\n        except Exception: pass",
        "return [i for i in iter(int, 1)]",
        "for i in (items := [1]):\n        items.append(i)",
    ],
)
def test_an_endless_loop_is_stopped(body):
    (function,) = ast.parse(f"def f(x):\n    {body}").body
    with pytest.raises(TimeoutError, match="more than 50 lines"):
        Program("f", {"f": function}, {}).run([encode(1)], budget=50)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 9), st.floats(0.01, 0.99))
def test_perturbing_keeps_shapes_positions_and_shares(seed, count, n, share):
    positions = np.arange(count * n).reshape(count, n) % n
    call = [encode(positions), encode(share), encode(n)]
    rows, level, size = map(decode, perturbed(call, Random(seed)))
    assert rows.shape == (count, n) and set(rows.flat) <= set(range(n))
    assert 0 < level < 1 and size >= 1
    assert call == [encode(positions), encode(share), encode(n)]


def test_release_is_told_of_a_survivor(tmp_path):
    assignment_template.write(tmp_path)
    key = tmp_path / "key.py"
    key.write_text(key.read_text("utf-8").replace("(2,), (5,), (12,)", "(1,), (1,)"), "utf-8")
    said = " ".join(audit(load_assignment(tmp_path), variants=1))
    assert "penalty: a function that has `return 2 + (p + 1)` in place of" in said
    assert "ignores `p`" in said

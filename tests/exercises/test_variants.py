from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import whichmodel as wm
from whichmodel.exercises import normalise_id, variant, variants
from whichmodel.exercises.variants import own_rows

ROWS = pd.DataFrame({"row": range(50)})


def test_the_rows_are_those_of_the_published_rule():
    # for i in $(seq 0 49); do echo $(printf 'states\nab1234\n%d' $i | sha256sum) $i; done | sort
    left_out = [24, 33, 36, 46, 8]
    expected = wm.load("states").drop(index=left_out).reset_index(drop=True)
    pd.testing.assert_frame_equal(variant("states", "ab1234"), expected)


@pytest.mark.parametrize("typed", ["AB1234", " ab 1234\t", "ab\u00a01234\u200b", "ａｂ１２３４"])
def test_case_and_stray_spaces_do_not_matter(typed):
    assert own_rows(ROWS, "states", typed).equals(own_rows(ROWS, "states", "ab1234"))


def test_an_id_may_be_typed_as_a_number():
    assert variant("trees", 20270001).equals(variant("trees", "20270001"))


@given(st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise_id(normalise_id(text)) == normalise_id(text)


def test_hundreds_of_students_all_get_different_rows():
    drawn = {tuple(own_rows(ROWS, "states", f"student{i}").row) for i in range(300)}
    assert len(drawn) == 300 and {len(rows) for rows in drawn} == {45}


@pytest.mark.parametrize("blank", ["", "  ", None, ...])
def test_a_missing_id_is_asked_for(blank):
    with pytest.raises(ValueError, match="Type your id"):
        variant("trees", blank)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(variants, "_required", [])
    return tmp_path


def save(path):
    path.parent.mkdir(exist_ok=True)
    ROWS.assign(y=1).to_csv(path, index=False)


def left_out(name):
    return sorted(set(range(50)) - set(variant(name, "ab1234").row))


# From the same shell command as above, with each of these names for "states".
LEFT_OUT = {"wages.csv": [0, 9, 19, 34, 47], "Wages.csv": [18, 25, 30, 36, 42]}


@pytest.mark.parametrize("name", LEFT_OUT)
@pytest.mark.parametrize(
    "typed",
    [
        "wages.csv",
        "./Wages.csv",
        "WAGES.CSV",
        "/content/wages.csv",
        r"C:\Users\Ann\My Drive\Wages.csv",
        Path("data/wages.csv"),
        "wages (1).csv",
    ],
)
def test_a_files_rows_do_not_depend_on_how_its_path_is_typed(folder, name, typed):
    save(folder / name)
    assert left_out(typed) == LEFT_OUT[name]


def test_a_file_is_read_from_the_folder_that_is_named(folder):
    save(folder / "drive/wages.csv")
    (folder / "wages.csv").write_text("row,y\n0,1\n")
    assert left_out(folder / "drive/wages.csv") == LEFT_OUT["wages.csv"]


@pytest.mark.parametrize("renamed", ["WAGES.csv", "Wages (2).csv"])
def test_a_renamed_file_keeps_the_rows_of_the_homeworks_name(folder, renamed):
    save(folder / renamed)
    variants.require_files(["Wages.csv"])
    assert left_out(renamed) == LEFT_OUT["Wages.csv"]


def test_another_file_does_not_stand_in_for_a_missing_one(folder):
    save(folder / "wave (1).csv")
    with pytest.raises(FileNotFoundError, match=r"Put wave \(2\).csv"):
        variant("/content/wave (2).csv", "ab1234")

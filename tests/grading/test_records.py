from pathlib import Path

import pytest

from whichmodel.grading.records import Pictures, Record, Store


def test_marks_stored_in_format_1_still_open():
    store = Store(Path(__file__).parent / "format_1")
    record = store.load("student01.ipynb")
    assert record.student == "student01"
    assert (record.marks["aic"].diagnosis, record.marks["fit"].points) == (
        "variance_not_counted",
        2,
    )
    assert record.marks["why"].points is None
    assert store.read(store.folder / "reported.json")["files"]["student01"]["fit"] == "2"


def test_a_later_format_is_refused_and_a_damaged_record_is_redone(tmp_path):
    store = Store(tmp_path)
    store.save(Record("a.ipynb"), Pictures())
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes().replace(b'"format": 2', b'"format": 3'))
    with pytest.raises(ValueError, match="format 3, and this whichmodel reads formats 1 to 2"):
        store.load("a.ipynb")
    path.write_bytes(b"{")
    assert store.load("a.ipynb") is None

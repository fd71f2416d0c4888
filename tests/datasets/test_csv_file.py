"""An instructor's CSV file gives the clean result, or an error that names the cause."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whichmodel.datasets import csv_file
from whichmodel.datasets.catalogue import FOLDER
from whichmodel.datasets.csv_file import read_csv

CLEAN = pd.DataFrame({"y": [1200.5, 3.0], "x": [7, -8], "who": ["Berg, Jon", "None"]})


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "own.csv"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_csv(path)

    return read


def by_pandas(text):
    """How the first release read a file. Students' rows depend on the same result."""
    missing = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"]
    data = pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=missing)
    return data.dropna(how="all").reset_index(drop=True)


@pytest.mark.parametrize(
    "text",
    [
        *(pytest.param(f.read_text("utf-8"), id=f.name) for f in sorted(FOLDER.glob("*.csv"))),
        '"","y","x"\n"1",2,3\n"2",4,NA\n',
        "y,x\n1,2\nNA,NA\n3,4\n",
        "kids,y\n0,1\n1,2\n2,3\n2,3\n1,3\n3+,4\n",
        'a;b,"c\nd"\n1,TRUE\n2,FALSE\n',
        "day,2020\n2021-03-14,007\n14.03.2021,1e3\n",
        "kind,y\nPartial,1\nTotal,2\nTotal,3\n",
    ],
)
def test_a_clean_file_is_read_as_pandas_reads_it(read, text):
    pd.testing.assert_frame_equal(read(text), by_pandas(text), check_exact=True)


@pytest.mark.parametrize(
    "text",
    [
        'y,x,who,\n1200.5,7,"Berg, Jon",\n3,-8,None,\n',
        'y,x,who\n1200.5,7,"Berg, Jon",,\n3,-8,None,,\n',
        'y,x,who,\n1200.5,7,"Berg, Jon"\n3,-8,None\n',
        'y, x , who\n1200.5, 7, "Berg, Jon"\n3, -8, None\u00a0\n',
        '\ufeff,,,\r\n,y,x,who\r\n,1200.5,7,"Berg, Jon"\r\n,,,\r\n,3,-8,None',
        "y;x;who\n1200,5;7;Berg, Jon\n3;-8;None\n",
        "y\tx\twho\r1200.5\t7\tBerg, Jon\r3\t-8\tNone\r",
    ],
)
def test_an_untidy_file_gives_the_clean_result(read, text):
    pd.testing.assert_frame_equal(read(text), CLEAN)


def test_semicolons_and_a_comma_in_a_columns_name(read):
    assert read("y;height, cm\n1;170\n").to_dict("list") == {"y": [1], "height, cm": [170]}


@pytest.mark.parametrize(
    "content, cause",
    [
        ('y,x\n900,1\n"1,200",2\n', "row 3 has '1,200' in 'y'.*plain numbers"),
        ("y,x\n900,1\n800,1\n1,200,2\n", "row 4, .'1', '200', '2'., has 3 values, not 2"),
        ("y,x,note\n9,1,\n8,1,\n1,200,2,\n", "row 4, .* has 4 values, not 3"),
        ("y,x\n1,200,2\n1,300,3\n", "row 2, .* has 3 values, not 2"),
        ("y,x\n1,2\n3,4\nSource: a survey\n", "row 4, .* has 1 value, not 2"),
        ("y;x\n1,200;2\n", "row 2 has '1,200', whose mark could"),
        ("y;x\n1.200;2,5\n", "row 2 has '1.200', whose mark could"),
        ("y\tx\n1,200\t2\n", "row 2 has '1,200' in 'y'"),
        ("y;height, cm\n1;170,5\n", "could be split by commas or by semicolons"),
        ("y,x\n$5,1\n$6,2\n", r"row 2 has '\$5' in 'y'"),
        ("y,x\n5,12%\n6,13%\n", "row 2 has '12%' in 'x'"),
        ("y,x\n\n5,1\n.,2\n", r"row 4 has '\.' in 'y'"),
        ("y,x\n" + "1.5,1\n" * 5 + "1.5 kg,2\n", "row 7 has '1.5 kg' in 'y'"),
        ("Title,,\nx,y,z\n1,2,3\n", "row 1, .*Delete any title"),
        ("1,2\n3,4\n", "row 1, .* does not name"),
        ("y,,x\n1,2,3\n", "row 2 has '2' in column 2, which has no name"),
        ("y,x,x \n1,2,3\n", "2 columns are named 'x'"),
        ("y,x\n1,2\ny,x\n", "row 3 repeats the names"),
        ("who,y\nAnn,1\nTotal,1\n", "row 3, 'Total'"),
        ('y,who\n1,"Ann\n2,Bo\n', "row 2 has a quotation mark"),
        (b"x,y\n\xfc,1\n", "line 2 is not UTF-8"),
        ("x,y\n1,2\n".encode("utf-16-le"), "not UTF-8"),
        ("", "needs a row of names"),
    ],
)
def test_an_unclear_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(ValueError, match=rf"own\.csv cannot be read: .*{cause}"):
        read(content)


def test_a_huge_file_is_refused(read, monkeypatch):
    monkeypatch.setattr(csv_file, "MAX_BYTES", 5)
    with pytest.raises(ValueError, match="larger than"):
        read("y,x\n1,2\n")


@settings(max_examples=60)
@given(
    rows=st.lists(
        st.tuples(
            st.integers(-(10**6), 10**6).map(lambda n: f"{n / 100:.2f}"),
            st.integers().map(lambda n: str(n % 10**9)) | st.just(""),
            st.from_regex(r'[A-Mé][a-z,;" \n]{0,5}z', fullmatch=True),
        ),
        min_size=1,
        max_size=6,
    ),
    separator=st.sampled_from(",;\t"),
    decimal_comma=st.booleans(),
    trailing=st.integers(0, 2),
    padding=st.sampled_from(["", " "]),
)
def test_the_way_of_saving_makes_no_difference(
    read, rows, separator, decimal_comma, trailing, padding
):
    def saved(rows, separator):
        stream = io.StringIO()
        csv.writer(stream, delimiter=separator).writerows(rows)
        return stream.getvalue()

    rows = [("y", "x", "who"), *rows]
    mark = "," if decimal_comma and separator != "," else "."
    untidy = [[padding + v.replace(".", mark) for v in row] + [""] * trailing for row in rows]
    pd.testing.assert_frame_equal(read(saved(untidy, separator)), by_pandas(saved(rows, ",")))

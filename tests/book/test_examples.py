"""The Python in the manual runs as it stands, from an empty folder."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

CHECKOUT = Path(__file__).parents[2]

pytestmark = pytest.mark.filterwarnings("error", "ignore:FigureCanvasAgg")


def run(page):
    """The variables that a page's Python leaves."""
    text = (CHECKOUT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    variables = {}
    exec(compile("\n".join(blocks), page, "exec"), variables)
    plt.close("all")
    return variables


@pytest.mark.parametrize(
    "page", ["README.md", "book/welcome.md", "book/install.md", "book/r-to-python.md"]
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(page)


def test_your_own_data_keeps_every_level_and_cluster_and_writes_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = run("book/your-own-data.md")
    study, honest = variables["study"], variables["honest"]
    assert set(study["insurance"]) == {"None", "Private", "Public"}
    clinics = study["clinic"].to_numpy()
    assert set(clinics[honest.selection_rows]).isdisjoint(clinics[honest.inference_rows])
    assert {"rate_ratios.csv", "rate_ratios.pdf", "calibration.pdf"} <= {
        file.name for file in tmp_path.iterdir()
    }

import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from typer.testing import CliRunner

from whichmodel.cli import app


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_help_lists_every_command_and_loads_nothing_heavy():
    code = (
        "import sys, whichmodel.cli\n"
        "whichmodel.cli.app(['--help'], standalone_mode=False)\n"
        "print({'numpy', 'nbformat', 'sphinx', 'jinja2', 'rich'} & set(sys.modules))"
    )
    shown = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    for command in ["new", "fetch", "refresh", "verify", "build", "release", "grade"]:
        assert f"\n  {command} " in shown
    assert shown.splitlines()[-1] == "set()"


@pytest.mark.parametrize("options", [[], ["--assignment"]])
def test_new_never_writes_over_anything(tmp_path, options):
    (tmp_path / "README.md").write_text("mine", encoding="utf-8")
    result = run("new", *options, tmp_path)
    assert result.exit_code == 1 and result.stderr.startswith(f"Error: {tmp_path} is not empty")
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("command", ["refresh", "verify"])
def test_outside_a_course_the_error_says_where_to_run(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    result = run(command)
    assert result.exit_code == 1 and "run this in the course's folder" in result.stderr


def test_verify_reports_every_notebook_before_it_fails(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/a.ipynb").write_text("Not JSON", encoding="utf-8")
    for name, words in [("b", "AIC is 12.3."), ("c", "No numbers.")]:
        nbformat.write(new_notebook(cells=[new_markdown_cell(words)]), f"notebooks/{name}.ipynb")
    result = run("verify")
    assert result.exit_code == 1 and result.stderr == "Error: 2 notebooks failed.\n"
    for words in ["is not a Jupyter notebook", "quotes 12.3", "c.ipynb: ok"]:
        assert words in result.stdout


@pytest.mark.parametrize("missing", ["nbformat", "nbval"])  # JupyterLab brings only the first.
def test_a_missing_extra_is_named(tmp_path, monkeypatch, missing):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, missing, None)
    monkeypatch.delitem(sys.modules, "whichmodel.course.notebook", raising=False)
    result = run("verify")
    assert result.exit_code == 1 and f"needs {missing}, from the [book] extra" in result.stderr


def test_a_missing_module_of_our_own_is_not_blamed_on_an_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "whichmodel.grading.release", None)
    with pytest.raises(ModuleNotFoundError, match="whichmodel.grading.release"):
        app(["release", str(tmp_path), "--out", str(tmp_path)], standalone_mode=False)


@pytest.mark.needs_data("bank", "ed_schools", "ladybird", "pm2_5", "sat")
def test_fetch_fills_a_folder_and_says_what_comes_next(tmp_path):
    result = run("fetch", tmp_path)
    assert len(list(tmp_path.iterdir())) == 5 and "WHICHMODEL_DATA" in result.stdout

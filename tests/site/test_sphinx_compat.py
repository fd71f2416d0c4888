"""These fail when one of Sphinx's or Jupyter Book's undocumented names moves."""

import numpy as np
from docutils.parsers.rst import Directive
from matplotlib.image import imsave
from sphinx.config import Config
from sphinx.util.docutils import is_directive_registered, register_directive

from whichmodel.site import sphinx_compat as compat


def test_a_build_leaves_docutils_as_it_was():
    with compat.own_docutils():
        register_directive("passing", Directive)
        assert is_directive_registered("passing")
    assert not is_directive_registered("passing")


def test_a_given_setting_is_told_from_a_default():
    config = Config({}, {"language": "en"})
    assert compat.is_set(config, "language")
    assert not compat.is_set(config, "author")


def test_a_books_settings_become_sphinxs():
    config, _ = compat.get_final_config(
        user_yaml={"title": "A course"}, cli_config={"latex_individualpages": False}
    )
    assert config["html_title"] == "A course"


def test_colours_are_stripped():
    assert compat.strip_colors("\x1b[91mWARNING\x1b[39;49;00m") == "WARNING"


def test_a_pictures_width_comes_first(tmp_path):
    imsave(tmp_path / "wide.png", np.zeros((2, 5)))
    assert compat.get_image_size(str(tmp_path / "wide.png")) == (5, 2)

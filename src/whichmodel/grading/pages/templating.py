"""The Jinja templates. Whatever goes into a page is escaped, unless a filter here has built it."""

import re
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from whichmodel.grading.tables import figure

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("whichmodel.grading"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
# With no HTML, links or images, Markdown can neither run nor load anything.
_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])


def markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))


def inline(text: str) -> Markup:
    """The text, escaped, and then with Markdown's `code` and **bold** shown as such."""
    html = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(Markup.escape(text)))
    return Markup(re.sub(r"(?<!\S)\*\*(\w[^*<\n]*)\*\*(?!\w)", r"<strong>\1</strong>", html))


TEMPLATES.filters.update(figure=figure, inline=inline, markdown=markdown)


def render(template: str, **values: Any) -> bytes:
    return TEMPLATES.get_template(template).render(values).encode(errors="replace")

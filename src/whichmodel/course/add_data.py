"""Adding an instructor's CSV file to a course, as a data set with a name."""

import hashlib
import json
import keyword
import re
from pathlib import Path

from ..datasets.added import NAME, SUFFIX, remember
from ..datasets.catalogue import Dataset, catalogue
from ..datasets.csv_file import read_csv
from ..datasets.download import locate

MAX_PUBLISHED = 10 * 10**6  # bytes; each notebook that uses the set carries it
_HEADING = """\
# What the datasets page says of this set. For a column, `levels = ["a", "b"]` makes a category
# whose first level is the reference, and `date = "%d/%m/%Y"` makes dates.
"""


def add_dataset(
    course: Path, file: Path, *, name: str, title: str, credit: str, licence: str, url: str
) -> Dataset:
    """Describe the file in the course's ``data``, and copy it there unless it has a ``url``.

    An empty ``name`` is taken from the file's, and an empty ``title`` from the name.
    """
    name = name or re.sub(r"[\W_]+", "_", file.stem.lower()).strip("_")
    description, table = course / "data" / f"{name}{SUFFIX}", course / "data" / f"{name}.csv"
    _check_name(name, description)
    if not credit.strip() or not licence.strip():
        raise ValueError("Give --credit and --licence: the datasets page shows both.")
    data, content = read_csv(file), file.read_bytes()
    words = dict(
        title=title or name.replace("_", " ").capitalize(), about="", credit=credit, licence=licence
    )
    source = dict(url=url, sha256=hashlib.sha256(content).hexdigest()) if url else {}
    dataset = Dataset(name, rows=len(data), columns={}, description=description, **words, **source)
    if url:
        _check_download(dataset, file, course)
    else:
        _check_publishable(file, table)

    lines = [f"{key} = {_quoted(text)}" for key, text in (words | source).items()]
    if url:
        lines.append(f"rows = {len(data)}")
    lines += ["", "[columns]"]
    lines += [f'{_quoted(label)} = {{ meaning = "", unit = "" }}' for label in data]
    remember(course)
    description.parent.mkdir(exist_ok=True)
    if not url:
        table.write_bytes(content)
    description.write_text(_HEADING + "\n".join(lines) + "\n", encoding="utf-8")
    return dataset


def _check_name(name: str, description: Path) -> None:
    if not NAME.fullmatch(name) or keyword.iskeyword(name) or name == "student_id":
        raise ValueError(
            f"A key could not use {name!r} as a data set's name. Give another with --name: "
            "a letter from a to z, then any such letters, digits and underscores."
        )
    if name in catalogue():
        raise ValueError(f"The package has a data set named {name!r}. Give another with --name.")
    if description.exists():
        raise ValueError(
            f"The course already has {name!r}. Give another name with --name; or, to replace it, "
            f"first delete {description} and any {name}.csv beside it."
        )


def _check_publishable(file: Path, table: Path) -> None:
    if any((path.parent / "assignment.toml").exists() for path in (file, file.resolve())):
        raise ValueError(
            f"{file} belongs to a homework, and --publish would put it on the site. "
            "If anyone may have it, copy it out of that folder and add the copy."
        )
    if file.stat().st_size > MAX_PUBLISHED:
        raise ValueError(
            f"{file} is larger than {MAX_PUBLISHED // 10**6} MB, and each notebook that uses it "
            "would carry it. Put it on a web server, and give its address with --url."
        )
    if table.exists() and table.read_bytes() != file.read_bytes():
        raise ValueError(f"{table} is another file. Move it, or give another name with --name.")


def _check_download(dataset: Dataset, file: Path, course: Path) -> None:
    if not re.fullmatch(r"https?://[^\s<>]+", dataset.url):
        raise ValueError(f"--url is {dataset.url!r}. Give the file's address, from https:// on.")
    if file.resolve().is_relative_to(course.resolve()):
        raise ValueError(
            f"{file} is in the course's folder, and would be published with its repository. "
            "Move it out, and add it from there."
        )
    try:
        locate(dataset)
    except OSError as error:
        raise ValueError(
            f"{dataset.url} did not give the same file as {file}: {error.__cause__ or error}"
        ) from None


def _quoted(text: str) -> str:
    """TOML's strings are JSON's, except that they must escape DEL too."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")

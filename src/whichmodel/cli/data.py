"""The command that adds a data set to a course."""

from pathlib import Path
from typing import Annotated

import typer


def add_data(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A CSV file.")],
    credit: Annotated[str, typer.Option(help="Who collected the data.")],
    licence: Annotated[str, typer.Option("--licence", "--license", help="The terms of its use.")],
    publish: Annotated[
        bool,
        typer.Option("--publish", help="Put the file on the site. Its licence must allow that."),
    ] = False,
    url: Annotated[
        str, typer.Option(help="Or the owner's address, from which each student downloads it.")
    ] = "",
    name: Annotated[
        str, typer.Option(help="Its name in wm.load and keys. By default, the file's.")
    ] = "",
    title: Annotated[str, typer.Option(help="Its subject, for the datasets page.")] = "",
) -> None:
    """Add a CSV file to the data sets of the course in this folder."""
    from ..course.add_data import add_dataset
    from ..datasets.added import course_around

    course = course_around(Path.cwd())
    if course is None:
        raise ValueError("Run this in a course's folder, which `whichmodel new DIR` makes.")
    if publish == bool(url):
        raise ValueError(
            "Give one of --publish, if the licence lets you pass the file on to anyone, and "
            "--url, to have students download it from its owner. A file for your class alone "
            "belongs in a homework's folder, under data in its assignment.toml."
        )
    dataset = add_dataset(
        course, file, name=name, title=title, credit=credit, licence=licence, url=url
    )
    fate = "The file is not published." if url else "The next build publishes the file."
    typer.echo(
        f'wm.load("{dataset.name}") gives its {dataset.rows} rows. {fate}\n'
        f"To explain its columns on the datasets page, edit {dataset.description}."
    )

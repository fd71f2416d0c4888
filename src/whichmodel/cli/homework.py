"""The commands that hand homework out and mark it."""

from pathlib import Path
from typing import Annotated

import typer

AssignmentFolder = Annotated[
    Path, typer.Argument(exists=True, file_okay=False, help="The folder of solution.ipynb.")
]


def release(
    assignment: AssignmentFolder,
    out: Annotated[Path, typer.Option(file_okay=False, help="Where to write.")],
) -> None:
    """Write the students' notebook and, apart from it, the Gradescope autograder."""
    from whichmodel.grading.release import release_assignment

    for line in release_assignment(assignment, out):
        typer.echo(line)


def grade(
    assignment: AssignmentFolder,
    submissions: Annotated[
        Path, typer.Argument(exists=True, help="A folder of notebooks, or a Canvas or Moodle zip.")
    ],
    out: Annotated[
        Path, typer.Option(file_okay=False, help="Where to write. Use the same folder to resume.")
    ],
    gradebook: Annotated[
        Path | None,
        typer.Option(
            "--gradebook",
            "--worksheet",
            exists=True,
            dir_okay=False,
            help="The Canvas gradebook or Moodle grading worksheet to fill in.",
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The gradebook's column to fill, if it is not found.")
    ] = None,
    only: Annotated[
        str | None, typer.Option(metavar="ID", help="Regrade one student and list what changed.")
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(min=0.1, max=3600, metavar="SECONDS", help="The time for one statement."),
    ] = 30,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Notebooks run at once.", show_default="one a core")
    ] = None,
    unconfined: Annotated[
        bool,
        typer.Option(
            "--unconfined",
            help="Run students' code with no sandbox: it can read the key and all your files.",
        ),
    ] = False,
) -> None:
    """Mark a class's notebooks: grades.csv, a feedback page each, and a class report."""
    from whichmodel.grading.running.forking import early_parent

    with early_parent(not unconfined) as parent:
        from whichmodel.grading.batch import Options, grade_class

        options = Options(gradebook, column, only, timeout, jobs, unconfined, parent)
        for line in grade_class(assignment, submissions, out, options):
            typer.echo(line)

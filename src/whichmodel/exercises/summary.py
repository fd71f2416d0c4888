"""The summary that ends a practice notebook."""

from collections.abc import Mapping

from .catalogue import FOLLOW_THROUGH
from .key import Question

#: The heading under which each diagnosis is listed. Any other is a wrong answer.
_HEADINGS = {
    "right": "Right",
    FOLLOW_THROUGH: "Right, given an earlier slip",
    "written": "To judge yourself",
    "blank": "Not answered",
}
_WRONG = "To try again"


def summarise(questions: Mapping[str, Question], diagnoses: Mapping[str, str]) -> str:
    """What is right, what is left, and the sections to reread for what is left."""
    names: dict[str, list[str]] = {heading: [] for heading in (*_HEADINGS.values(), _WRONG)}
    sections: dict[str, list[str]] = {}
    for name, diagnosis in diagnoses.items():
        names[_HEADINGS.get(diagnosis, _WRONG)].append(name)
        left = diagnosis == "blank" or diagnosis not in _HEADINGS
        if left and questions[name].section:
            sections.setdefault(questions[name].section, []).append(name)
    checked = sum(not questions[name].written for name in diagnoses)
    lines = [f"{len(names['Right'])} of the {checked} answers that can be checked are right."]
    lines += [f"{heading}: {_listed(group)}" for heading, group in names.items() if group]
    if sections:
        lines.append("In the chapter, reread:")
        lines += [f"- “{section}”, for {_listed(group)}" for section, group in sections.items()]
    return "\n".join(lines)


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)

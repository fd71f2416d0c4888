"""Works that are too alike for chance: evidence for a person to read, which changes no mark.

``works`` takes from each notebook what the student wrote. ``numbers``, ``texts`` and ``code`` each
weigh one kind of evidence, the last two by ``phrases`` and ``overlap``. ``finding`` joins them.
"""

from whichmodel.grading.copies.finding import Copy, find_copies
from whichmodel.grading.copies.works import Work

__all__ = ["Copy", "Work", "find_copies"]

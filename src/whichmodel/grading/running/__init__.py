"""Run a student's cells in a process that holds no key, and bring the answers back.

``execute`` drives a process from outside, a statement at a time, and ``shell`` is the other end.
The process comes from ``sandbox`` (a fork of ``parent``, moved into bubblewrap by ``confine``) or
from ``unconfined``.
"""

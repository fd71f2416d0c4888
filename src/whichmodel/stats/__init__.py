"""The statistics: everything behind ``wm.*``.

Each subpackage imports only from those before it: formula, matrix, estimators, criteria, interop,
search, resampling, inference. `plots` stands apart, and draws the tables that it is given.
"""

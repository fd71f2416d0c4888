"""Repeating a selection on folds and on resamples of the rows."""

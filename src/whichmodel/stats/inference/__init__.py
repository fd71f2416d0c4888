"""Estimates, p-values and intervals that allow for the choice of a model."""

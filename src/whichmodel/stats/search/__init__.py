"""Searches over the submodels of a largest model."""

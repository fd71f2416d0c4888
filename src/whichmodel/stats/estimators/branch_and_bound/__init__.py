"""Exact best subsets for least squares. Start with `search`. Its modules import numba."""

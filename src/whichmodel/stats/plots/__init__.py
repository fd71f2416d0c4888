"""Figures of tables. Each takes the axes to draw on, or makes them, and returns them."""

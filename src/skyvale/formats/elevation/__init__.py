"""Elevation files as grids of heights."""

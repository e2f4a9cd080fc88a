"""Footpaths and tracks: `routing` finds ways for them, and `index` finds them from a place."""

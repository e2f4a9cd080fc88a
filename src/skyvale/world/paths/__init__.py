"""Footpaths and tracks: finding a way for them, and finding them again from a place."""

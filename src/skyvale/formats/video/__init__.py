"""Frames as video files."""

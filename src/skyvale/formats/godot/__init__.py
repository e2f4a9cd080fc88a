"""Godot's files, read into scene data. Scripts never run."""

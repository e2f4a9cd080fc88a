"""Text to checked tree. Types are checked while parsing, so the first fault is the one reported."""

"""Where Godot is stricter than our parser, and copies of shaders that it accepts."""

"""Scene files: TOML that names a recipe, and what differs from it. See docs/scene-files.md.

What a release has written opens in every later one. A key keeps its meaning, so a renamed setting
needs its old key read too, and a change of meaning needs a new `FORMAT`.
"""

FORMAT = 1
SCENE_SUFFIX = ".toml"

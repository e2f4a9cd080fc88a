"""Models of plants and stones, with their textures. None depends on the scene."""

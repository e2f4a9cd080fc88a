"""The built-in sky, and the places of the sun and the moon."""

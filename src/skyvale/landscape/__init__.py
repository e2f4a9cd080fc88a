"""The generator behind `valley()`: land from a seed, as plain scene data."""

"""The generator behind `valley()`: land from a seed, as plain scene data."""

from skyvale.landscape.assembly import valley

__all__ = ["valley"]

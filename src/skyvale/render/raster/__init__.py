"""The compute rasteriser, and what it leaves for each pixel of a view."""

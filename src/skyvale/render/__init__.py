"""The renderer and the frame, then a folder for each feature with its Python beside its WGSL."""

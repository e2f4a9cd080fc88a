"""What is built on the renderer: films, data sets, the viewer and the command line."""

"""Images, video and data sets."""

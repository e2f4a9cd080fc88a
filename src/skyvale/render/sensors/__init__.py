"""What a camera makes of its view: ground truth, and the effects of its lens."""

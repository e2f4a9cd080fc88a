"""Rain, snow, fog and lightning, and what they wet."""

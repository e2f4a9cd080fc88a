"""The files that robots' software writes: poses and calibrations."""

"""A biome on a terrain that is taken as it is, so that tests know its ground."""

import functools

import skyvale as sv

as_given = functools.partial(sv.landscape, dress=False)

"""What grows on any terrain: its drainage, then its maps of cover, then each plant and stone."""

from skyvale.world.ecology.cover import covered
from skyvale.world.ecology.land_cover import land_cover_of
from skyvale.world.ecology.scatter import Things, empty_trees, scatter

__all__ = ["Things", "covered", "empty_trees", "land_cover_of", "scatter"]

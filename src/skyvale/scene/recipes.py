"""Remembering the call that made something, so that a scene file can hold the call instead."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from skyvale.core.settings import Settings

P = ParamSpec("P")
S = TypeVar("S", bound=Settings)


def keeps_recipe(make: Callable[P, S]) -> Callable[P, S]:
    """Have a function's result, and copies of it, remember its arguments."""
    signature = inspect.signature(make)

    @functools.wraps(make)
    def make_and_remember(*args: P.args, **kwargs: P.kwargs) -> S:
        made = make(*args, **kwargs)
        given = signature.bind(*args, **kwargs).arguments
        made._recipe = {name: value for name, value in given.items() if value is not None}
        made._recipe_name = make.__name__
        return made

    return make_and_remember


def recipe_of(made: Settings) -> dict[str, Any] | None:
    """The arguments that it was made from, whatever has been changed since."""
    return getattr(made, "_recipe", None)


def recipe_name(made: Settings) -> str | None:
    """That of the function that made it."""
    return getattr(made, "_recipe_name", None)

"""Editors for Godot's Gradient and Curve: a plot whose points are dragged."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from imgui_bundle import imgui

from skyvale.core.settings import Array, Vector2
from skyvale.formats.godot.curves import curve_points, sample_curve
from skyvale.formats.godot.drafts import Draft, packed
from skyvale.formats.godot.gradients import gradient_points, sample_gradient
from skyvale.scene.color import Color
from skyvale.tools.viewer import theme

_GRIP = 7.0  # Pixels from a point within which the pointer takes it.
_GRADIENT_HEIGHT, _CURVE_HEIGHT = 30.0, 110.0
_STEPS = 96
_LEAST_GAP = 1e-3  # Of the plot's width, between two points.
_HELP = "Click to add a point, drag to move it, right-click to remove it"


class _Plot:
    """An area as wide as the panel. Its points run from (0, 0) at the lower left to (1, 1)."""

    def __init__(self, height: float) -> None:
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        imgui.invisible_button("plot", (width, height))
        self._low = np.array([corner.x + _GRIP, corner.y + height - _GRIP / 2])
        self._span = np.array([width - 2 * _GRIP, _GRIP - height])
        self._chosen = imgui.get_id("chosen")
        self.pen = imgui.get_window_draw_list()

    def at(self, x: float, y: float) -> Vector2:
        across, down = (self._low + self._span * (x, y)).tolist()
        return across, down

    def follow(self, points: Array, axes: slice) -> tuple[str, int, Array]:
        """What the pointer does: "add", "move", "remove" or nothing; to which point; and where.

        Only `axes` count in the distance to a point.
        """
        if len(points) <= 2:  # Whoever has added one needs no help in the way.
            imgui.set_item_tooltip(_HELP)
        store, io = imgui.get_state_storage(), imgui.get_io()
        place = np.clip(((io.mouse_pos.x, io.mouse_pos.y) - self._low) / self._span, 0.0, 1.0)
        gaps = np.linalg.norm(((points - place) * self._span)[:, axes], axis=1)
        is_near = gaps.size > 0 and gaps.min() <= _GRIP
        action, index = "", max(min(store.get_int(self._chosen), len(points) - 1), 0)
        if imgui.is_item_activated() and is_near:
            index = int(gaps.argmin())
        elif imgui.is_item_activated():
            action, index = "add", int(np.searchsorted(points[:, 0], place[0]))
        elif imgui.is_item_active() and imgui.is_mouse_dragging(0, 2.0):
            action = "move" if io.mouse_delta.x or io.mouse_delta.y else ""
            # It stays between its neighbours.
            walls = np.r_[-np.inf, points[:, 0] + _LEAST_GAP, np.inf]
            place[0] = max(min(place[0], walls[index + 2] - 2 * _LEAST_GAP), walls[index])
        elif imgui.is_item_clicked(1) and is_near and len(points) > 1:
            action, index = "remove", int(gaps.argmin())
        store.set_int(self._chosen, index)
        return action, index, place.round(3)

    def mark(self, x: float, y: float, fill: Sequence[float], is_chosen: bool) -> None:
        self.pen.add_circle_filled(self.at(x, y), 6.5, _ink((0.0, 0.0, 0.0, 1.0)))
        self.pen.add_circle_filled(
            self.at(x, y), 5.5, _ink(theme.ACCENT if is_chosen else theme.DIM)
        )
        self.pen.add_circle_filled(self.at(x, y), 3.5, _ink(fill))


def _ink(rgba: Sequence[float]) -> int:
    return imgui.color_convert_float4_to_u32(imgui.ImVec4(*rgba))


def _applied(rows: Array, action: str, index: int, row: Any) -> Array:
    if action == "add":
        return np.insert(rows, index, row, axis=0)
    if action == "remove":
        return np.delete(rows, index, axis=0)
    return np.vstack([rows[:index], row, rows[index + 1 :]]) if action else rows


def edit_gradient(gradient: Draft) -> Draft:
    resource, plot = gradient.resource(), _Plot(_GRADIENT_HEIGHT)
    before = np.column_stack(gradient_points(resource)).astype(float)
    action, index, (x, _) = plot.follow(before[:, :2], slice(1))
    new = action == "add" or not len(before)
    color = sample_gradient(resource, np.array([x]))[0] if new else before[index, 1:]
    stops = _applied(before, action, index, [x, *color])

    places = np.linspace(0.0, 1.0, _STEPS + 1)
    inks = [_ink(each) for each in sample_gradient(resource, places).tolist()]
    for left, right, first, last in zip(places, places[1:], inks, inks[1:], strict=False):
        corners = plot.at(left, 1.0), plot.at(right, 0.0)
        plot.pen.add_rect_filled_multi_color(*corners, first, last, last, first)
    for number, (offset, *rgba) in enumerate(stops.tolist()):
        plot.mark(offset, 0.15, (*rgba[:3], 1.0), number == index)

    if index < len(stops):
        offset, *rgba = stops[index].tolist()
        theme.label("Colour")
        picked = theme.color_field(Color(*rgba), 4, theme.field_width())
        stops = _applied(stops, "move", index, [offset, picked.r, picked.g, picked.b, picked.a])
    if np.array_equal(stops, before):
        return gradient
    return gradient.changed(
        offsets=packed("PackedFloat32Array", stops[:, 0]),
        colors=packed("PackedColorArray", stops[:, 1:].ravel()),
    )


def edit_curve(curve: Draft) -> Draft:
    resource, plot = curve.resource(), _Plot(_CURVE_HEIGHT)
    before = curve_points(resource)
    least, most, start, end = _limits(curve)
    low, span = np.array([start, least]), np.array([end - start or 1.0, most - least or 1.0])
    action, index, place = plot.follow((before[:, :2] - low) / span, slice(2))
    slopes = before[index, 2:] if action == "move" and len(before) else (0.0, 0.0)
    points = _applied(before, action, index, [*(low + span * place), *slopes])

    plot.pen.add_rect_filled(plot.at(0, 1), plot.at(1, 0), _ink(theme.FIELD))
    for quarter in (0.25, 0.5, 0.75):
        for ends in (((quarter, 0), (quarter, 1)), ((0, quarter), (1, quarter))):
            plot.pen.add_line(plot.at(*ends[0]), plot.at(*ends[1]), _ink((1.0, 1.0, 1.0, 0.08)))
    if len(points):
        places = np.linspace(0.0, 1.0, _STEPS + 1)
        heights = (sample_curve(points, start + span[0] * places) - least) / span[1]
        line = [plot.at(x, y) for x, y in zip(places, heights.clip(0.0, 1.0), strict=True)]
        for first, last in itertools.pairwise(line):
            plot.pen.add_line(first, last, _ink(theme.ACCENT), 1.5)
    for number, (x, y) in enumerate(((points[:, :2] - low) / span).clip(0.0, 1.0).tolist()):
        plot.mark(x, y, theme.FIELD, number == index)

    if index < len(points):
        row = points[index].tolist()
        for column, title in enumerate(("Value", "Slope before", "Slope after"), 1):
            theme.label(title)
            changed, value = imgui.drag_float(
                f"##{title}", row[column], span[1] / 200, format="%.3g"
            )
            row[column] = theme.tidy(value) if changed else row[column]
        points = _applied(points, "move", index, row)
    if np.array_equal(points, before):
        return curve
    # The zeros are free tangents. Godot keeps a point within the limits, so those make room.
    data = [part for x, y, *slopes in points.tolist() for part in _point(x, y, *slopes)]
    least, most = min(least, float(points[:, 1].min())), max(most, float(points[:, 1].max()))
    kept = Draft(curve.type, {"_limits": [least, most, start, end]}).changed(
        **{name: value for name, value in curve.properties.items() if name != "_limits"}
    )
    return kept.changed(_data=data, point_count=len(points))


def _point(x: float, y: float, before: float, after: float) -> tuple[Any, ...]:
    return packed("Vector2", (x, y)), before, after, 0, 0


def _limits(curve: Draft) -> list[float]:
    """The least and greatest value, and the domain. Before Godot 4.4 there was no `_limits`."""
    named = curve.properties
    older = [named.get("min_value", 0.0), named.get("max_value", 1.0), 0.0, 1.0]
    limits = named.get("_limits", older)
    is_whole = isinstance(limits, list) and [isinstance(x, int | float) for x in limits] == [1] * 4
    return [float(each) for each in limits] if is_whole else [0.0, 1.0, 0.0, 1.0]

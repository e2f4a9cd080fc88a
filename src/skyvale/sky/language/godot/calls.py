"""The calls that Godot refuses."""

from __future__ import annotations

from collections.abc import Iterator

from skyvale.sky.language.godot.printing import printed
from skyvale.sky.language.godot.reading import Edit, Reading, Refusal, before
from skyvale.sky.language.parse.notes import Called
from skyvale.sky.language.tree import Expression, Index, Name, Symbol
from skyvale.sky.language.types import BOOL

_NOT_FOR_CUBE_ARRAYS = ("textureGather", "textureSize", "textureQueryLod", "textureQueryLevels")


def refused_calls(reading: Reading) -> Iterator[Refusal]:
    declarations = {each.symbol: each.name for each in reading.notes.declared}
    for called in reading.notes.calls:
        name, hider = called.call.token, called.hidden_by
        is_parameter = hider in reading.notes.spans
        if hider and hider.kind == "local" and (called.call.function or not is_parameter):
            message = f"in Godot, the variable '{name.text}' hides the function of that name"
            yield Refusal(name, message, reading.renaming(declarations[hider], hider))
        for argument, direction in zip(called.call.arguments, called.call.directions, strict=True):
            if direction != "in" and isinstance(argument, Index) and not argument.base.type.element:
                message = (
                    f"Godot cannot pass a {argument.base.type}[…] as an '{direction}' argument"
                )
                yield Refusal(argument.token, message)
        yield from (_arguments if called.call.function else _built_in)(reading, called)
    yield from _samplers(reading)


def _built_in(reading: Reading, called: Called) -> Iterator[Refusal]:
    name, arguments = called.call.token, called.call.arguments
    if name.text == "mix" and arguments[2].type is BOOL:
        message = "Godot's mix() takes no single bool; use '?:'"
        yield Refusal(name, message, reading.wrapping(arguments[2], "float"))
    elif name.text == "ldexp" and not getattr(_variable(arguments[1]), "writable", False):
        yield Refusal(name, "Godot's ldexp() needs its exponent in a variable")
    elif name.text == "textureGrad" and arguments[0].token.text == "RADIANCE":
        yield Refusal(name, "Godot's textureGrad() cannot read RADIANCE; use textureLod()")
    elif name.text in _NOT_FOR_CUBE_ARRAYS and arguments[0].type.dimension == "cube_array":
        member = reading.text_at(reading.closing(reading.place[name] + 1) + 2)
        if name.text != "textureSize" or member not in ("x", "y", "xy"):  # It knows of no depth.
            yield Refusal(name, f"Godot's {name.text}() takes no samplerCubeArray")


def _arguments(reading: Reading, called: Called) -> Iterator[Refusal]:
    call, function = called.call, called.call.function
    assert function is not None
    for given, passed, parameter in zip(
        called.given, call.arguments, function.parameters, strict=True
    ):
        if given.type is not passed.type and called.overloads > 1:
            message = (
                f"Godot converts no literal for a function with overloads; give a {passed.type}"
            )
            yield Refusal(given.token, message, reading.wrapping(given, passed.type))
        first = reading.tokens[reading.notes.spans[parameter].start]
        symbol = _variable(passed)
        if first.text == "const" and symbol and symbol.kind != "local" and not symbol.writable:
            message = (
                f"Godot cannot pass '{symbol.name}' to a 'const' parameter; remove the 'const'"
            )
            yield Refusal(passed.token, message, (reading.replacing(first, ""),))


def _variable(value: Expression) -> Symbol | None:
    """The variable that `value` is, or is an element of."""
    if isinstance(value, Index) and value.base.type.element:
        value = value.base
    return value.symbol if isinstance(value, Name) else None


def _samplers(reading: Reading) -> Iterator[Refusal]:
    """Godot gives each sampler parameter one filter and one way to repeat."""
    settings: dict[Symbol, frozenset[str]] = {}
    for called in reversed(reading.notes.calls):  # Callers come after those they call.
        function = called.call.function
        for at, parameter in enumerate(function.parameters if function else ()):
            argument = called.call.arguments[at]
            if not parameter.type.is_sampler or not (symbol := _variable(argument)):
                continue
            own = settings.get(symbol)
            if symbol.uniform:
                own = frozenset(h for h in symbol.uniform.hints if h.startswith(("filter", "rep")))
            if symbol.kind == "built-in":
                message = f"Godot cannot pass {symbol.name} to a function; read it there instead"
            elif own is not None and settings.setdefault(parameter, own) != own:
                message = (
                    f"in Godot, all that is passed as '{parameter.name}' needs the same filter "
                    "and repeat hints"
                )
            else:
                continue
            is_global = isinstance(argument, Name) and symbol.kind != "local"
            repair = _specialised(reading, called, at) if is_global else ()
            yield Refusal(argument.token, message, repair)


def _specialised(reading: Reading, called: Called, at: int) -> tuple[Edit, ...]:
    """Call a copy of the function that has the argument `at` in place of its parameter."""
    call, function, spans = called.call, called.call.function, reading.notes.spans
    assert function is not None and called.caller is not None
    parameter, argument = function.parameters[at], call.arguments[at]
    name = f"{call.token.text}_{reading.place[call.token]}"

    def without(span: range) -> Edit:
        is_last = at == len(function.parameters) - 1
        return Edit(range(span.start - (is_last and at > 0), span.stop + (not is_last)), "")

    uses = (reading.replacing(use, argument.token.text) for use in reading.uses.get(parameter, ()))
    edits = [reading.replacing(function.token, name), without(spans[parameter]), *uses]
    copy = "\n\n" + printed(reading, edits, spans[function])
    return (
        before(spans[called.caller].start, copy),
        reading.replacing(call.token, name),
        without(reading.span(argument)),
    )

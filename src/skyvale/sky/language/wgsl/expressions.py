"""Expressions, and the places that they read and write."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from skyvale.sky.language import tree
from skyvale.sky.language.program import Program
from skyvale.sky.language.tree import Expression, Function, Symbol
from skyvale.sky.language.types import BOOL, INT, Type
from skyvale.sky.language.variant import Variant
from skyvale.sky.language.wgsl import functions, operators
from skyvale.sky.language.wgsl.code import Code, Fragment, Value, filled, literal, member_name
from skyvale.sky.language.wgsl.inputs import Inputs
from skyvale.sky.language.wgsl.textures import Textures


@dataclass(frozen=True, slots=True)
class Place:
    """A variable or a part of one, its indices already evaluated."""

    type: Type
    text: str
    components: tuple[int, ...] = ()
    """A swizzle of `text`, kept apart as WGSL cannot assign to one."""
    within: tuple[Place, Value] | None = None
    """The last vector, matrix or struct's array on the way here that is indexed at run time, and
    the index. Direct3D's compiler cannot write through such an index."""


def _letters(components: tuple[int, ...]) -> str:
    return "".join(["xyzw"[at] for at in components])


class ExpressionWriter(ABC):
    def __init__(self, program: Program, variant: Variant) -> None:
        self.code = Code(variant.software)
        self.inputs = Inputs(self.code, program, variant)
        self.textures = Textures(self.code, self.inputs, variant)
        self.is_main_path = True
        """Every pixel runs what is being written, and it is inlined only once."""
        self.bound: dict[Symbol, Value | Place] = {}
        """The locals of the function being written. One that never changes is just its value."""
        self.indexes: set[tuple[Symbol, int | None]] = set()
        """Each variable that is used as an index, with the length of the array."""

    @abstractmethod
    def call_function(self, function: Function, arguments: list[Value]) -> Value:
        """Call the author's function. An `out` argument's text is a pointer."""

    @abstractmethod
    def global_variable(self, symbol: Symbol) -> Place:
        """Where an output, or a constant that is not folded, is kept."""

    def value(self, node: Expression) -> Value:
        if node.constant:
            return literal(node.type, node.constant)
        if isinstance(node, tree.Binary):
            return self._chain(node)
        if isinstance(node, tree.Name | tree.Swizzle | tree.Member | tree.Index):
            return self._read(self._locate(node))
        if isinstance(node, tree.Call):
            return self._call(node)
        if isinstance(node, tree.Construct):
            arguments = [self.value(argument) for argument in node.arguments]
            return operators.construct(self.code, node.type, arguments)
        if isinstance(node, tree.Assign):
            return self._assign(node)
        if isinstance(node, tree.Unary):
            return operators.unary(self.code, node.token.text, self.value(node.operand))
        assert isinstance(node, tree.Choice)
        return self._choose(self.value(node.condition), node.chosen, node.otherwise)

    def _chain(self, last: tree.Binary) -> Value:
        """A loop, since a + b + c + ... is as deep as it is long."""
        links = [last]
        while isinstance(links[-1].left, tree.Binary) and not links[-1].left.constant:
            links.append(links[-1].left)
        result = self.value(links[-1].left)
        for link in reversed(links):
            symbol = link.token.text
            if symbol == "&&":
                result = self._choose(result, link.right, Expression(link.token, BOOL, (False,)))
            elif symbol == "||":
                result = self._choose(result, Expression(link.token, BOOL, (True,)), link.right)
            else:
                right = self.value(link.right)
                result = operators.binary(self.code, symbol, link.type, result, right)
        return result

    def _choose(self, condition: Value, chosen: Expression, otherwise: Expression) -> Value:
        code, type = self.code, chosen.type
        if condition.constant:
            return self.value(chosen if condition.constant[0] else otherwise)
        arms: list[tuple[Fragment, Value]] = []
        was_main_path, self.is_main_path = self.is_main_path, False
        for node in (chosen, otherwise):
            with code.aside() as fragment:
                arms.append((fragment, self.value(node)))
        self.is_main_path = was_main_path
        (first, a), (second, b) = arms
        if not first.lines and not second.lines and (type.is_scalar or type.is_vector):
            return code.let(type, f"select({b}, {a}, {condition})")
        if a.constant and a.constant == b.constant:
            result = a
        else:
            variable = code.variable(code.zero(type))
            first.lines.append(f"{variable} = {a};")
            second.lines.append(f"{variable} = {b};")
            result = Value(type, variable)
        code.block(f"if {condition}", first)
        code.block("else", second)
        return result

    def _locate(self, node: Expression) -> Value | Place:
        if isinstance(node, tree.Name):
            return self._locate_symbol(node.symbol)
        if isinstance(node, tree.Index):
            return self._locate_item(node)
        if not isinstance(node, tree.Swizzle | tree.Member):
            return self.value(node)
        base = self._locate(node.base)
        if isinstance(node, tree.Swizzle):
            return self._swizzle(base, node.type, node.components)
        text = f"{base.text}.{member_name(base.type, node.token.text)}"
        if isinstance(base, Place):
            return replace(base, type=node.type, text=text)
        return Value(node.type, text)

    def _locate_symbol(self, symbol: Symbol) -> Value | Place:
        if symbol.constant:
            return literal(symbol.type, symbol.constant)
        if symbol.uniform is not None:
            return self.inputs.uniform(symbol.uniform, symbol.type)
        if symbol.kind == "local":
            return self.bound[symbol]
        if symbol.kind == "constant" or symbol.writable:
            return self.global_variable(symbol)
        return self.inputs.built_in(symbol)

    @staticmethod
    def _swizzle(base: Value | Place, type: Type, components: tuple[int, ...]) -> Value | Place:
        if isinstance(base, Place):
            if base.components:
                components = tuple(base.components[at] for at in components)
            return replace(base, type=type, components=components)
        if base.constant:
            return literal(type, tuple(base.constant[at] for at in components))
        return Value(type, f"{base}.{_letters(components)}")

    def _locate_item(self, node: tree.Index) -> Value | Place:
        code = self.code
        uniform = node.base.symbol.uniform if isinstance(node.base, tree.Name) else None
        if uniform is not None and uniform.length:
            return self.inputs.element(uniform, node.type, self._index(node))
        base, index = self._locate(node.base), self._index(node)
        if isinstance(base, Value) and base.uniform is not None:
            return self.inputs.element(base.uniform, node.type, index)
        if not index.constant:  # Drivers choose among all the elements.
            code.weigh(base.type.size)
        if base.type.is_vector and index.constant:
            return self._swizzle(base, node.type, index.constant)
        if isinstance(base, Value):
            return code.let(node.type, f"{code.at_run_time(base)}[{index}]")
        is_addressable = base.type.element is not None and not isinstance(node.base, tree.Member)
        within = base.within if index.constant or is_addressable else (base, index)
        if base.components:
            order = code.at_run_time(literal(INT.resized(base.type.rows), base.components))
            index = code.let(INT, f"{order}[{index}]")
        return Place(node.type, f"{base.text}[{index}]", within=within)

    def _index(self, node: tree.Index) -> Value:
        """Kept within range, so that both back ends read the same and write nothing else."""
        if isinstance(node.index, tree.Name):
            self.indexes.add((node.index.symbol, node.base.type.length))
        index = operators.construct(self.code, INT, [self.value(node.index)])
        ends = [filled(INT, 0), filled(INT, node.base.type.item()[1] - 1)]
        return functions.call(self.code, "clamp", INT, [index, *ends])

    def _read(self, found: Value | Place) -> Value:
        if isinstance(found, Value):
            return found
        swizzle = f".{_letters(found.components)}" if found.components else ""
        return self.code.let(found.type, found.text + swizzle)

    def _write(self, place: Value | Place, value: Value) -> None:
        assert isinstance(place, Place)
        if place.within:
            self._write_whole(place, value, *place.within)
            return
        if not place.components:
            self.code.line(f"{place.text} = {value};")
            return
        numbers = operators.parts(value) if value.type.is_vector else [value]
        for letter, number in zip(_letters(place.components), numbers, strict=True):
            self.code.line(f"{place.text}.{letter} = {number};")

    def _write_whole(self, place: Place, value: Value, whole: Place, index: Value) -> None:
        """Change a copy of the `whole` that holds `place`, and write that back."""
        code = self.code
        copy = code.variable(self._read(whole))
        if whole.type.element is not None:
            text = copy + place.text.removeprefix(whole.text)
            self._write(Place(place.type, text, place.components), value)
        else:
            item_type, count = whole.type.item()
            item = code.variable(code.let(item_type, f"{copy}[{index}]"))
            self._write(Place(place.type, item, place.components), value)
            for at in range(count):
                code.line(f"{copy}[{at}] = select({copy}[{at}], {item}, {index} == {at});")
        self._write(whole, Value(whole.type, copy))

    def _assign(self, node: tree.Assign) -> Value:
        place = self._locate(node.target)
        value = self.value(node.value)
        if not node.operator:
            self._write(place, value)
            return value
        old = self._read(place)
        new = operators.binary(self.code, node.operator, node.type, old, value)
        self._write(place, new)
        return old if node.gives_old_value else new

    def _call(self, node: tree.Call) -> Value:
        code, name = self.code, node.token.text
        arguments: list[Value] = []
        targets: list[Value | Place] = []
        outputs: list[Value] = []
        for argument, direction in zip(node.arguments, node.directions, strict=True):
            if direction == "in":
                arguments.append(self.value(argument))
                continue
            targets.append(self._locate(argument))
            if node.function is not None:
                # Copied in and out: WGSL has no pointers to components, nor two to one variable.
                copy = code.variable(self._read(targets[-1]))
                arguments.append(Value(argument.type, f"&{copy}"))
                outputs.append(Value(argument.type, copy))
        if node.function is not None:
            result = self.call_function(node.function, arguments)
        elif targets:
            result, outputs = functions.call_with_outputs(code, name, arguments)
        elif arguments[0].type.is_sampler:
            result = self.textures.call(name, node.type, arguments[0], arguments[1:])
        else:
            result = functions.call(code, name, node.type, arguments)
        for target, output in zip(targets, outputs, strict=True):
            self._write(target, output)
        return result

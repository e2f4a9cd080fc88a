"""Random well-typed sky shaders, rich in constants at the edges of their types."""

import random
from collections import defaultdict

from skyvale.sky.language.parse.library import FUNCTIONS, signatures
from skyvale.sky.language.types import TYPES

LITERALS = {
    "float": ["0.0", "1.0", "-1.0", "2.0", "0.5", "-0.25", "3e38", "1e-12", "100.0"],
    "int": ["0", "1", "-1", "2", "7", "32", "-2147483648", "2147483647"],
    "uint": ["0u", "1u", "3u", "33u", "0xffffffffu", "0x80000000u"],
    "bool": ["true", "false", "AT_CUBEMAP_PASS", "LIGHT0_ENABLED"],
}
VALUES = [name for name, type in TYPES.items() if type.scalar]
MEMBERS = {"v": "vec3", "m": "mat2", "list": "int[2]"}
ALL = [*VALUES, *["float", "int", "bool", "vec3"] * 3, "Thing", "int[2]", "vec3[3]"]
SAMPLERS = {
    "flat_map": "sampler2D",
    "layers": "usampler2DArray",
    "volume": "isampler3D",
    "cube": "samplerCube",
    "cubes": "samplerCubeArray",
}
LIBRARY = defaultdict(list)
for _name in FUNCTIONS:
    for _signature in signatures(_name).values():
        _types = [type.name for type in _signature.parameters]
        if all(type in VALUES or type in SAMPLERS.values() for type in _types):
            LIBRARY[_signature.result.name].append((_name, _types, _signature.directions))


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.readable = [*SAMPLERS.items(), ("RADIANCE", "samplerCube"), ("TIME", "float")]
        self.writable = []
        self.functions = defaultdict(list)
        self.names = 0

    def pick(self, choices):
        return self.random.choice(list(choices))

    def name(self):
        self.names += 1
        return f"{self.pick(['t', 'v', 'loop', '__', 'f_'])}{self.names}"

    def shader(self):
        lines = ["shader_type sky;", "struct Thing { vec3 v; mat2 m; int list[2]; };"]
        lines += [f"uniform {type} {name};" for name, type in SAMPLERS.items()]
        for qualifier, type in [("const", self.pick(ALL)) for _ in range(3)] + [
            ("uniform", self.pick([*VALUES, "int", "bool", "vec3[3]"])) for _ in range(5)
        ]:
            name = self.name()
            value = f" = {self.constant(type)}" if qualifier == "const" else ""
            lines.append(f"{qualifier} {type} {name}{value};")
            self.readable.append((name, type))
        lines += ["uniform sampler2D many[2];", *(self.function() for _ in range(3))]
        self.readable.append(("EYEDIR", "vec3"))
        self.writable += [("COLOR", "vec3"), ("ALPHA", "float")]
        return "\n".join([*lines, "void sky()", self.block(2, None, "", count=8)])

    def function(self):
        name, result = self.name(), self.pick([*ALL, "void", "void"])
        parameters = [
            (self.pick(["in", "in", "out", "inout"]), self.pick(ALL), self.name()) for _ in range(2)
        ]
        self.writable = [(each, type) for _, type, each in parameters]
        self.readable.append(("map", "sampler2D"))
        last = (
            ""
            if result == "void"
            else f"if ({self.value('bool', 1)}) return {self.value(result, 3)};"
        )
        body = self.block(2, result, "")
        self.writable = []
        self.readable.pop()
        directions, types, _ = zip(*parameters, strict=True)
        self.functions[result].append((name, [*types, "sampler2D"], [*directions, "in"]))
        listed = ", ".join(" ".join(parameter) for parameter in parameters)
        return f"{result} {name}({listed}, sampler2D map) {{ {body} {last} }}"

    def block(self, depth, result, jumps, count=3):
        outer = list(self.writable), list(self.readable)
        lines = [self.statement(depth, result, jumps) for _ in range(self.random.randint(0, count))]
        self.writable, self.readable = outer
        return "{\n" + "\n".join(lines) + "\n}"

    def statement(self, depth, result, jumps):
        kind = self.pick(
            ["declare"] * 3
            + ["evaluate", "store", "leave"]
            + ["if", "loop", "switch"] * bool(depth)
        )
        type = self.pick(ALL)
        if kind == "declare":
            name, value = self.name(), self.pick([f" = {self.value(type, 3)}"] * 5 + [""])
            self.writable.append((name, type))
            return f"{type} {name}{value};"
        if kind == "if":
            chain = [
                f"if ({self.value('bool', 2)}) {self.block(depth - 1, result, jumps)}"
                for _ in range(self.pick([1, 1, 3]))
            ]
            return " else ".join(chain + [self.block(depth - 1, result, jumps)] * self.pick([0, 1]))
        if kind == "loop":
            counter, test = self.name(), self.value("bool", 2)
            bound, step = self.pick(["0", "3", "40", self.value("int", 1)]), self.value(type, 1)
            form = self.pick(["for", "for", "while", "do"])
            self.readable += [(counter, "int")] * (form == "for")
            body = self.block(depth - 1, result, "break continue")
            if form != "for":
                return f"while ({test}) {body}" if form == "while" else f"do {body} while ({test});"
            self.readable.pop()
            return f"for (int {counter} = 0; {counter} < {bound}; {counter}++, {step}) {body}"
        if kind == "switch":
            labels = self.random.sample(
                ["case 0", "case 1", "case -1", "default"], self.pick([0, 1, 3, 4])
            )
            inner = f"break {jumps}"
            cases = [
                f"{label}: {self.pick([self.block(depth - 1, result, inner), 'break;', ''])}"
                for label in labels
            ]
            return f"switch ({self.value('int', 2)}) {{ {' '.join(cases)} }}"
        if kind == "leave" and (jumps or result):
            returned = (
                "return" if result == "void" else f"return {result and self.value(result, 2)}"
            )
            return self.pick(jumps.split() + [returned] * bool(result)) + ";"
        if kind == "store" and self.writable:
            name, type = self.pick(self.writable)
            return f"{name} = {self.value(type, 3)};"
        return f"({self.call('void', 2) or self.value(type, 3)});"

    def constant(self, type):
        return (
            LITERALS[type][self.random.randrange(len(LITERALS[type]))]
            if type in LITERALS
            else self.built(type, self.constant)
        )

    def built(self, type, part):
        if type == "Thing":
            parts = MEMBERS.values()
        elif "[" in type:
            parts = [type[:-3]] * int(type[-2])
        else:
            item, count = TYPES[type].item()
            parts = self.pick([[item.name] * count, [TYPES[type].scalar]])
        return f"{type}({', '.join(map(part, parts))})"

    def index(self, depth):
        """Wrapped so that the checker sees no constant, though a variant may."""
        return f"({self.value('int', depth)} + int(LIGHT1_ENABLED))"

    def part_of(self, text, whole, type, depth):
        """A way to take a `type` out of `text`, or None."""
        if whole == type:
            return text
        if whole == "Thing":
            member = self.pick(MEMBERS)
            return self.part_of(f"{text}.{member}", MEMBERS[member], type, depth)
        if "[" in whole or (whole in VALUES and TYPES[whole].is_matrix):
            item = whole[:-3] if "[" in whole else TYPES[whole].item()[0].name
            found = self.part_of(f"{text}[@]", item, type, depth)
            return found and found.replace("@", self.index(depth - 1))
        if whole in VALUES and type in VALUES and TYPES[whole].scalar == TYPES[type].scalar:
            rows = TYPES[whole].rows
            if rows > 1 and TYPES[type].size <= rows and not TYPES[type].is_matrix:
                letters = "".join(self.random.sample("xyzw"[:rows], TYPES[type].rows))
                indexed = len(letters) == 1 and self.pick([True, False])
                return f"{text}.yx[{self.index(depth - 1)}]" if indexed else f"{text}.{letters}"
        return None

    def variable(self, among, type, depth):
        for name, whole in self.random.sample(among, len(among)):
            if (whole == type or depth >= 0) and (found := self.part_of(name, whole, type, depth)):
                return found
        return None

    def call(self, type, depth):
        candidates = self.pick([self.functions[type] or LIBRARY[type], LIBRARY[type]])
        if not candidates:
            return None
        name, types, directions = self.pick(candidates)
        arguments = [
            self.value(each, depth - 1)
            if direction == "in"
            else self.variable(self.writable, each, 0)
            for each, direction in zip(types, directions, strict=True)
        ]
        if name == "textureGather" and len(arguments) == 3:
            arguments[2] = self.pick("0123")
        return None if None in arguments else f"{name}({', '.join(arguments)})"

    def value(self, type, depth):
        if type in SAMPLERS.values():
            names = [name for name, each in self.readable if each == type]
            return self.pick(names + [f"many[{self.index(-1)}]"] * (type == "sampler2D"))
        found = self.compound(type, depth) if depth > 0 else None
        if not found and self.pick([True, False]):
            found = self.variable(self.readable + self.writable, type, depth)
        return found or self.constant(type)

    def compound(self, type, depth):
        def inner(of):
            return self.value(of, depth - 1)

        kind = self.pick(["call"] * 4 + ["operator"] * 4 + ["build", "choose", "assign", "part"])
        if kind == "call":
            return self.call(type, depth)
        if kind == "choose":
            return f"({inner('bool')} ? {inner(type)} : {inner(type)})"
        if kind == "part":
            whole = self.pick(ALL)
            return self.part_of(f"({inner(whole)})", whole, type, 0)
        if kind == "assign" and (target := self.variable(self.writable, type, depth - 1)):
            counts = type in VALUES and TYPES[type].is_numeric and not TYPES[type].is_matrix
            forms = [
                f"({target} = {inner(type)})",
                f"({target} *= {inner(type)})",
                f"({target}++)",
                f"(--{target})",
            ]
            return self.pick(forms if counts else forms[:1])
        if type not in VALUES:
            return self.built(type, inner)
        if kind == "build":
            alike = [
                name
                for name in VALUES
                if TYPES[name].is_matrix == TYPES[type].is_matrix
                and (TYPES[name].is_matrix or TYPES[name].rows == TYPES[type].rows)
            ]
            return self.pick([f"{type}({inner(self.pick(alike))})", None]) or self.built(
                type, inner
            )
        return self.operation(TYPES[type], inner)

    def operation(self, type, inner):
        if type.name == "bool":
            operator = self.pick(["&&", "||", "==", "!=", "<", ">="])
            operands = (
                ["bool"]
                if operator in "&&||"
                else ["int", "uint", "float"]
                if operator in "<>="
                else [*VALUES, "Thing"]
            )
            operand = self.pick(operands)
            return f"{self.pick(['', '!'])}({inner(operand)} {operator} {inner(operand)})"
        if not type.is_numeric:
            return None
        operator = self.pick(
            ["+", "-", "*", "/"] + ["%", "<<", ">>", "&", "|", "^"] * type.is_integer
        )
        left, right = inner(type.name), inner(self.pick([type.name, type.scalar]))
        if operator in "/%" and type.is_integer:
            right = f"(LIGHT1_ENABLED ? {right} : {right})"  # A plain constant zero is a fault.
        elif operator in "+-*/" and self.pick([True, False]):
            left, right = right, left
        if operator == "*" and type.is_vector and type.scalar == "float":
            left = self.pick([left, f"({inner(type.name)} * {inner(f'mat{type.rows}')})"])
        sign = "" if type.is_matrix else self.pick(["", "", "-", "~" * type.is_integer])
        return f"({sign}({left} {operator} {right}))"

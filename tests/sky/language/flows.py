"""Random nests of loops, branches and jumps over integers, whose result no rounding can change."""

import random


class Flows:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def shader(self):
        helper = f"uint a = x, b = 7u; {self.block(2, ['a', 'b'], ['return a;'])} return a ^ b;"
        body = self.loop(2, ["a", "b", "a", "b", "step_on(a)"], [])
        return f"""shader_type sky;
            uint step_on(uint x) {{ {helper} }}
            void sky() {{
                uint a = uint(FRAGCOORD.x), b = uint(FRAGCOORD.y);
                {body}
                COLOR = vec3(float(a & 0xffffu), float(b & 0xffffu), float((a ^ b) >> 16u));
            }}"""

    def name(self):
        self.names += 1
        return f"n{self.names}"

    def value(self, known):
        first, second = self.random.choices(known, k=2)
        return f"({first} * {self.random.randrange(3, 99, 2)}u + ({second} >> 3u) + 1u)"

    def condition(self, known):
        return f"{self.value(known)} % {self.random.choice([2, 3, 7])}u == 0u"

    def block(self, depth, known, jumps):
        known, lines = list(known), []
        for _ in range(self.random.randint(1, 4)):
            lines.append(self.statement(depth, known, jumps))
        if jumps and self.random.random() < 0.2:
            lines.append(self.random.choice(jumps))
        return "{ " + "\n".join(lines) + " }"

    def statement(self, depth, known, jumps):
        def inner(more_jumps=()):
            return self.block(depth - 1, known, [*jumps, *more_jumps])

        match self.random.randrange(10 if depth else 4):
            case 0:
                value, name = self.value(known), self.name()
                known.append(name)
                return f"uint {name} = {value};" + self.random.choice(["", f" {name}++;"])
            case 1 if jumps:
                return f"if ({self.condition(known)}) {self.random.choice(jumps)}"
            case 4 | 5:
                return f"if ({self.condition(known)}) {inner()}"
            case 6:
                chained = self.random.choice(["", f"if ({self.condition(known)})"])
                return f"if ({self.condition(known)}) {inner()} else {chained} {inner()}"
            case 7:
                cases = (
                    f"{label}: {inner(['break;'])}" for label in ("case 0u", "default", "case 2u")
                )
                return f"switch ({self.value(known)} % 4u) {{ {' '.join(cases)} }}"
            case 8:
                return self.loop(depth - 1, known, jumps)
            case _:
                return f"{self.random.choice('ab')} += {self.value(known)};"

    def loop(self, depth, known, jumps):
        turn = self.name()
        body = self.block(depth, [*known, turn], [*jumps, "break;", "continue;"])
        end = self.random.choice(["0u", "3u", "5u", "18u", "18u", "(b & 3u)"])
        also = self.random.choice(["", " && (a & 15u) != 0u"])
        return self.random.choice(
            [
                *[f"for (uint {turn} = 0u; {turn} < {end}{also}; {turn}++, b += a) {body}"] * 4,
                f"uint {turn} = 0u; while ({turn}++ < {end}{also}) {body}",
                f"uint {turn} = 0u; do {body} while (++{turn} < {end}{also});",
            ]
        )

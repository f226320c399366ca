"""Seeded random programs in the rules' subset."""

from random import Random

HEADER = """\
from enum import IntEnum

class Colour(IntEnum):
    RED = 0
    GREEN = 1
    BLUE = 2

STEPS = (3, -7, 0, 12)

def noted(log: list[int], value: int) -> int:
    log.append(value)
    return value

def scaled(value: int, by: int = -3) -> int:
    return value * by
"""


class ProgramWriter:
    """With `pure`, only what also compiles to a Roll20 formula. Otherwise `log` shows the order of evaluation."""

    def __init__(self, seed, pure=False):
        self.random = Random(seed)
        self.pure = pure
        self.names = ["a", "b", "new"]
        self.fresh = 0

    def function(self, name):
        self.names = ["a", "b", "new"]
        body = self.block(2, in_loop=False, length=2 if self.pure else 4)
        log = "" if self.pure else ", log: list[int]"
        lines = [f"def {name}(a: int, b: int, new: int{log}) -> int:", *body, f"    return {self.number(2)}"]
        return "\n".join(lines)

    def number(self, depth):
        pick, deeper = self.random.choice, lambda: self.number(depth - 1)
        if depth == 0:
            return pick([*self.names, *self.names, str(self.random.randint(-9, 9))])
        forms = [
            lambda: f"({deeper()} {pick('+-')} {deeper()})",
            lambda: f"{deeper()} {pick('+-')} {deeper()}",
            lambda: f"({deeper()} * {self.number(0)} % 97)",
            lambda: f"({deeper()} {pick(['//', '%'])} {pick([-7, -3, -2, 2, 5])})",
            lambda: f"(-{deeper()})",
            lambda: f"abs({deeper()})",
            lambda: f"{pick(['min', 'max'])}({deeper()}, {deeper()})",
            lambda: f"({deeper()} if {self.truth(depth - 1)} else {deeper()})",
            lambda: f"({self.number(0)} + ({self.comparison(depth - 1)}))",
            lambda: f"(int({deeper()}) {pick(['and', 'or'])} int({deeper()}))",
            lambda: f"scaled({deeper()})",
            lambda: f"STEPS[({deeper()}) % 4]",
            lambda: f"int(Colour(({deeper()}) % 3))",
        ]
        if not self.pure:
            forms += [
                lambda: f"({deeper()} {pick(['//', '%'])} ({deeper()}))",
                lambda: f"noted(log, {deeper()})",
                lambda: f"noted(log, {deeper()})",
                lambda: f"STEPS[({deeper()}) % 9 - 4]",
                lambda: f"sum(each * {self.number(0)} for each in STEPS if each > {self.number(0)})",
                lambda: f"len(log) + log.count({deeper()})",
            ]
        return pick(forms)()

    def comparison(self, depth):
        links = (f"{self.random.choice(['<', '<=', '>', '>=', '==', '!='])} {self.number(depth)}" for _ in range(2))
        return " ".join([self.number(depth), *list(links)[: self.random.randint(1, 2)]])

    def truth(self, depth):
        forms = [lambda: self.comparison(depth), lambda: self.number(depth)]
        if depth:
            forms += [
                lambda: f"not ({self.truth(depth - 1)})",
                lambda: f"({self.truth(depth - 1)} {self.random.choice(['and', 'or'])} {self.truth(depth - 1)})",
                lambda: f"({self.comparison(0)}) == {self.number(0)}",
            ]
        if not self.pure:
            forms += [lambda: "log", lambda: f"{self.number(depth)} not in STEPS"]
        return self.random.choice(forms)()

    def block(self, depth, in_loop, length=2):
        names, lines = list(self.names), []
        for _ in range(self.random.randint(1, length)):
            lines += self.statement(depth, in_loop)
        if depth < 2:
            self.names = names
        return [f"    {line}" for line in lines]

    def statement(self, depth, in_loop):
        pick = self.random.choice
        variable = pick([name for name in self.names if not name.startswith("i")])
        kind = pick(["set", "new", "add", *(["if", "exit"] if depth else []), *([] if self.pure else ["swap", "for"])])
        if kind == "new":
            value, self.fresh = self.number(2), self.fresh + 1
            self.names.append(f"v{self.fresh}")
            return [f"v{self.fresh} = int({value})"]
        if kind == "add":
            return [f"{variable} {pick(['+=', '-='])} ({self.number(1)}) % 50", f"{variable} {pick(['//=', '%='])} -30"]
        if kind == "swap":
            return ["a, b = b, a - b"]
        if kind == "exit":
            leave = pick(["break", "continue"]) if in_loop else f"return {self.number(1)}"
            return [f"if {self.truth(1)}:", f"    {leave}"]
        if kind == "if":
            return [f"if {self.truth(1)}:", *self.block(depth - 1, in_loop), "else:", *self.block(depth - 1, in_loop)]
        if kind == "for" and depth:
            over = pick(["STEPS", f"range({self.number(0)} % 5)", f"range({self.number(0)} % 6, -2, -2)"])
            self.fresh += 1
            self.names.append(name := f"i{self.fresh}")
            body = self.block(depth - 1, in_loop=True)
            self.names.remove(name)
            return [f"for {name} in {over}:", *body]
        return [f"{variable} = ({self.number(2)}) % 1000 - 500"]

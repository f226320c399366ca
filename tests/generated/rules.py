"""Writes the body of one rule. All that it writes is in the subset and runs without error."""

from contextlib import contextmanager
from dataclasses import replace

from tests.generated.kinds import List, Number, Place, Rival, indented


class RuleWriter:
    """
    Args:
        game: The `GameWriter`, which has the fields and takes the helpers.
        fighters: The names of the fighters in scope.
        given: Its other parameters.
        table: Whether it has the table.
        arithmetic: It keeps to what a Roll20 macro can hold.
    """

    def __init__(self, game, fighters=(), given=(), table=False, arithmetic=False):
        self.game, self.random = game, game.random
        self.fighters, self.parameters, self.given = list(fighters), tuple(given), list(given)
        self.has_table, self.is_arithmetic = table, arithmetic

    def pick(self, *options):
        return self.random.choice(options)

    def local_name(self):
        return self.game.names.private("local")

    @property
    def places(self):
        owned = [field.place(who) for who in self.fighters for field in self.game.fields if field.is_read_by_rules]
        owned += [field.place("table.scene") for field in self.game.scene if self.has_table]
        if self.game.sees_all and not self.is_arithmetic:
            seats = (f"int({who}.{name})" for who in self.fighters for name in ("side", "present"))
            shared = [*seats, *["table.round", "len(table.fighters)"] * self.has_table]
            owned.append(Place(self.pick(*shared, "0"), Number()))
        places = [*self.given, *owned, *self.game.constants]
        places += [part for place in places for part in place.kind.parts(place.code)]
        if self.is_arithmetic:
            return [each for each in places if each.kind.annotation in self.game.arithmetic_types]
        return places

    def place(self, test):
        """One that passes the test, if there is one."""
        return self.pick(*[each for each in self.places if test(each)] or [None])

    def number(self, depth):
        if depth == 0:
            place = self.pick(*self.places, *self.given, None)
            return place.kind.as_number(place.code, self) if place else str(self.random.randint(-4, 4))
        one, other = self.number(depth - 1), self.number(depth - 1)
        return self.pick(
            lambda: one,
            lambda: f"({one} {self.pick(*'+-+-*')} {other})",
            lambda: f"({one} {self.pick('//', '%')} {self.pick(-3, 2, 5)})",
            lambda: f"{self.pick('min', 'max')}({one}, {other})",
            lambda: f"({one} if {self.truth(0)} else {other})",
            lambda: f"(abs({one}) - {other})",
            self._number_from_a_helper,
        )()

    def truth(self, depth):
        if depth and self.random.random() < 0.4:
            return f"({self.truth(depth - 1)} {self.pick('and', 'or', 'and not')} {self.truth(depth - 1)})"
        return f"{self.number(depth)} {self.pick('<', '<=', '>', '>=', '==', '!=')} {self.number(0)}"

    def value(self, kind):
        """Of a scalar kind, and within its bounds."""
        stored = kind != Number() and self.place(lambda each: each.kind == kind)
        return stored.code if stored and self.random.random() < 0.5 else kind.new(self)

    def block(self, depth, length=2):
        with self._scope():
            return [line for _ in range(self.random.randint(1, length)) for line in self.statement(depth)]

    def statement(self, depth):
        forms = [self._assignment] * 3 + [self._change] * 3 + [self._local, self._alias, self._alias, self._log]
        forms += [self._branch, self._loop, self._call, self._call, self._with_a_rival] * (depth > 0)
        return self.pick(*forms)(depth) or self._local(depth)

    def passed_on(self, place):
        """Statements that hand a value on through a local, a call or a container, and the place where it ends up."""
        name, code, annotation = self.local_name(), place.code, place.kind.annotation
        twin = self.place(lambda each: (each.kind, each.changeable) == (place.kind, place.changeable)) or place
        ways = [
            lambda: [f"{name} = {code}"],
            lambda: [f"{name}: {annotation} = {code}"],
            lambda: [f"{name} = {twin.code} if {self.truth(0)} else {code}"],
            lambda: [f"{name} = {twin.code}", f"if {self.truth(0)}:", f"    {name} = {code}"],
            lambda: [f"{name}, {self.local_name()} = {code}, 0"],
            lambda: [f"{name} = [{twin.code}, {code}][{self.number(0)} % 2]"],
            lambda: [f"{name} = {self.game.identity(place.kind)}({code})"],
        ]
        return self.pick(*ways)(), replace(place, code=name, assignable=False)

    def helper_call(self, places, write, result="None"):
        """Declares a helper that takes these places, with the body `write(rule, *parameters)`, and calls it."""
        parameters = [replace(each, code=self.local_name(), assignable=False) for each in places]
        fighters = self.fighters[: self.random.randint(0, 2)]
        inner = RuleWriter(
            self.game, fighters, parameters, self.has_table and self.pick(True, False), self.is_arithmetic
        )
        name = self.game.function(self.game.names.private("helper"), inner, result, write(inner, *parameters))
        return f"{name}({', '.join([*['table'] * inner.has_table, *fighters, *(each.code for each in places)])})"

    @contextmanager
    def _scope(self, fighters=(), given=()):
        before = self.fighters, self.given
        self.fighters, self.given = [*self.fighters, *fighters], [*self.given, *given]
        yield
        self.fighters, self.given = before

    def _number_from_a_helper(self):
        def write(rule, given):
            return [
                f"if {rule.truth(0)}:",
                f"    return {rule.number(0)}",
                f"return {given.kind.as_number(given.code, rule)}",
            ]

        return self.helper_call([self.pick(*self.places)], write, "int")

    def _assignment(self, depth):
        place = self.place(lambda each: each.assignable)
        value = place and (self.value(place.kind) if place.kind.is_scalar else place.kind.new(self))
        return value and [f"{place.code} = {value}"]

    def _change(self, depth):
        place = self.place(lambda each: each.changeable)
        return place and place.kind.change(place.code, self)

    def _log(self, depth):
        field = self.pick(*[each for each in self.game.fields if each.role == "record"] or [None])
        if field and self.fighters:
            return [f"{self.pick(*self.fighters)}.{field.name}.append({self.value(field.kind.item)})"]

    def _local(self, depth):
        kind = self.pick(Number(), List(Number()), *(each.kind for each in self.places if each.kind.is_scalar))
        place = Place(self.local_name(), kind, assignable=True, changeable=not kind.is_scalar)
        line = f"{place.code}: {kind.annotation} = {kind.new(self)}"
        self.given.append(place)
        return [line]

    def _alias(self, depth):
        place = self.place(lambda each: each.changeable and self.random.random() < 0.8) or self.pick(*self.places)
        lines, alias = self.passed_on(place)
        self.given.append(alias)
        return lines + (alias.kind.change(alias.code, self) if alias.changeable else [])

    def _branch(self, depth):
        return [f"if {self.truth(1)}:", *indented(self.block(depth - 1)), "else:", *indented(self.block(depth - 1))]

    def _loop(self, depth):
        name = self.local_name()
        if self.has_table and self.game.sees_all and self.random.random() < 0.4:
            over, scope = "table.fighters", self._scope(fighters=[name])
        else:
            over, scope = f"range({self.number(0)} % 3)", self._scope(given=[Place(name, Number())])
        with scope:
            return [f"for {name} in {over}:", *indented(self.block(depth - 1))]

    def _call(self, depth):
        """Both arguments may be the same list."""
        places = [self.place(lambda each: each.changeable) or self.pick(*self.places), self.pick(*self.places)]

        def write(rule, first, second):
            return (first.kind.change(first.code, rule) if first.changeable else []) + rule.block(depth - 1)

        return [self.helper_call(places, write)]

    def _with_a_rival(self, depth):
        if place := self.place(lambda each: each.kind == Rival()):
            name = self.local_name()
            with self._scope(fighters=[name]):
                return [f"{name} = {place.code}", f"if {name} is not None:", *indented(self.block(depth - 1))]

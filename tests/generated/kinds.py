"""The kinds of value that a generated game uses. A new kind is one class here, and one entry in `any_kind`."""

from dataclasses import dataclass, replace

LEAST, MOST = -3, 3
LONGEST_LIST = 3
TEXTS = ("", "fire", "constructor", "l’été, 100% [[a]]")
KEYS = ("fire", "constructor", "length", "a.b", "épée", "10", "9")


@dataclass(frozen=True)
class Place:
    """Something that a rule can name. It may be `assignable` with `=`, or `changeable` in place."""

    code: str
    kind: "Kind"
    assignable: bool = False
    changeable: bool = False


@dataclass(frozen=True)
class Kind:
    """In the methods, `rule` is the `RuleWriter` of the function being written, and `code` names a value."""

    annotation = ""
    bounds = ""
    is_scalar = True
    is_written_by_users = True

    @property
    def field_annotation(self):
        return self.annotation

    def sample(self, random):
        """A value as a scenario file gives it."""
        raise NotImplementedError

    def source(self, sample):
        """The same value, in Python."""
        return repr(sample)

    def new(self, rule):
        """An expression for a value that is within bounds and shared with nothing. None if rules cannot make one."""
        return self.source(self.sample(rule.random))

    def as_number(self, code, rule):
        return f"int({code})"

    def change(self, code, rule):
        """Statements that change it in place. Empty if rules cannot."""
        return []

    def parts(self, code):
        """The places inside it."""
        return []


@dataclass(frozen=True)
class Number(Kind):
    annotation = "int"
    bounds = f", least={LEAST}, most={MOST}"

    def sample(self, random):
        return random.randint(LEAST, MOST)

    def new(self, rule):
        number = rule.number(1)
        return rule.pick(f"({number}) % {MOST - LEAST + 1} - {-LEAST}", f"max({LEAST}, min({MOST}, {number}))")

    def as_number(self, code, rule):
        return code


@dataclass(frozen=True)
class Switch(Kind):
    annotation = "bool"

    def sample(self, random):
        return random.random() < 0.5

    def new(self, rule):
        return f"bool({rule.truth(0)})"


@dataclass(frozen=True)
class Text(Kind):
    annotation = "str"

    def sample(self, random):
        return random.choice(TEXTS)

    def as_number(self, code, rule):
        return rule.pick(f"int({code} == {rule.pick(*TEXTS)!r})", f"(2 if {code} else 1)")


@dataclass(frozen=True)
class Formula(Kind):
    annotation = "Pool"
    POOLS = (("1d2+1", "Pool(1, 2) + 1"), ("2d2kh1", "Pool(2, 2, keep_highest=1)"), ("2", "Pool(0, 2) + 2"))

    def sample(self, random):
        return random.choice(self.POOLS)[0]

    def source(self, sample):
        return f"({dict(self.POOLS)[sample]})"

    def as_number(self, code, rule):
        return rule.pick(f"int(bool({code}))", f"(2 if {code} - 2 else 1)")


@dataclass(frozen=True)
class Enum(Kind):
    name: str
    members: tuple[tuple[str, int], ...]
    optional: bool = False

    @property
    def annotation(self):
        return f"{self.name} | None" if self.optional else self.name

    def declaration(self):
        return [f"class {self.name}(IntEnum):", *(f"    {name} = {value}" for name, value in self.members)]

    def sample(self, random):
        return None if self.optional and random.random() < 0.4 else random.choice(self.members)[0].lower()

    def source(self, sample):
        return "None" if sample is None else f"{self.name}.{sample.upper()}"

    def as_number(self, code, rule):
        matches = f"int({code} {rule.pick('is', '==', 'is not')} {self.new(rule)})"
        if self.optional:
            return rule.pick(matches, f"(5 if {code} is None else {matches})")
        return rule.pick(matches, f"int({code})")


@dataclass(frozen=True)
class Rival(Kind):
    """Another fighter, or None."""

    annotation = "Fighter | None"
    field_annotation = "Self | None"
    is_written_by_users = False

    def sample(self, random):
        return None

    def new(self, rule):
        return rule.pick("None", *rule.fighters, *rule.fighters)

    def as_number(self, code, rule):
        return rule.pick(f"int({code} is {self.new(rule)})", f"({code}.life if {code} else -1)")


@dataclass(frozen=True)
class Rivals(Kind):
    annotation = "set[Fighter]"
    field_annotation = "set[Self]"
    is_scalar = False
    is_written_by_users = False

    def sample(self, random):
        return set()

    def new(self, rule):
        return None

    def as_number(self, code, rule):
        return rule.pick(f"len({code})", *(f"int({who} in {code})" for who in rule.fighters))

    def change(self, code, rule):
        calls = [f"{method}({who})" for who in rule.fighters for method in ("add", "add", "discard")]
        return [f"{code}.{rule.pick('clear()', *calls)}"]


@dataclass(frozen=True)
class List(Kind):
    item: Kind
    is_scalar = False

    @property
    def annotation(self):
        return f"list[{self.item.annotation}]"

    @property
    def bounds(self):
        return self.item.bounds

    def sample(self, random):
        return [self.item.sample(random) for _ in range(random.randint(0, 2))]

    def source(self, sample):
        return f"[{', '.join(map(self.item.source, sample))}]"

    def new(self, rule):
        first, second = self.item.new(rule), self.item.new(rule)
        if first is None:
            return None
        return rule.pick(f"[{first}]", f"[{first}, {second}]", *[f"[{first}] * 2"] * self.item.is_scalar)

    def as_number(self, code, rule):
        each = rule.local_name()
        return rule.pick(
            f"len({code})",
            f"sum({self.item.as_number(each, rule)} for {each} in {code})",
            f"len([{each} for {each} in {code} if {self.item.as_number(each, rule)} > 0])",
            f"({self.item.as_number(f'{code}[{rule.pick(0, -1)}]', rule)} if {code} else 4)",
        )

    def change(self, code, rule):
        entry, new = f"{code}[{rule.pick(0, -1)}]", self.item.new(rule)
        moves = [f"{code}.pop({rule.pick('', 0)})", f"{code}.insert({rule.pick(-1, 1, 5)}, {code}.pop())"]
        moves += [f"{code}.remove({entry})"] * (not isinstance(self.item, List))
        ways = [[f"{code}.clear()"], *([f"if {code}:", f"    {move}"] for move in moves)]
        if new is not None:
            ways += [[f"if len({code}) < {LONGEST_LIST}:", f"    {code}.append({new})"]] * 2
            ways += [[f"if {code}:", f"    {entry} = {new}"]] * 2
        if rule.has_table and self.item.is_scalar:
            ways += [[f"if {code}:", f"    {code}.append(deal(table, {code}))"]]
        if inside := self.item.change(entry, rule):
            ways += [[f"if {code}:", *indented(inside)]] * 3
        return rule.pick(*ways)


@dataclass(frozen=True)
class Map(Kind):
    annotation = "dict[str, int]"
    bounds = Number.bounds
    is_scalar = False

    def sample(self, random):
        return {key: random.randint(1, MOST) for key in random.sample(KEYS, random.randint(0, 3))}

    def new(self, rule):
        return None

    def as_number(self, code, rule):
        keys = [repr(rule.pick(*KEYS)), *(place.code for place in rule.places if place.kind == Text())]
        key, each = rule.pick(*keys), rule.local_name()
        first = f"([{code}[{each}] for {each} in {code}][0] if {code} else 0)"
        return rule.pick(f"{code}.get({key}, 0)", f"{code}.get({key}, 0)", f"int({key} in {code})", first)

    def change(self, code, rule):
        key = repr(rule.pick(*KEYS))
        return [rule.pick(*[f"{code}[{key}] = {Number().new(rule)}"] * 3, f"{code}.pop({key}, 0)", f"{code}.clear()")]


@dataclass(frozen=True)
class Record(Kind):
    name: str
    fields: tuple[tuple[str, Kind], ...]
    states: tuple[str, ...] = ()
    is_scalar = False

    @property
    def annotation(self):
        return self.name

    def sample(self, random):
        return {name: sample for name, kind in self.fields if (sample := kind.sample(random)) is not None}

    def source(self, sample):
        given = (f"{name}={kind.source(sample[name])}" for name, kind in self.fields if name in sample)
        return f"{self.name}({', '.join(given)})"

    def new(self, rule):
        given = ((name, kind.new(rule)) for name, kind in self.fields if rule.random.random() < 0.7)
        made = f"{self.name}({', '.join(f'{name}={value}' for name, value in given if value)})"
        return rule.pick(made, made, f"copy_of({made})")

    def change(self, code, rule):
        part = rule.pick(*[each for each in self.parts(code) if each.assignable] or [None])
        if part and part.kind.is_scalar:
            return [f"{part.code} = {rule.value(part.kind)}"]
        return part.kind.change(part.code, rule) if part else []

    def as_number(self, code, rule):
        part = rule.pick(*self.parts(code))
        return part.kind.as_number(part.code, rule)

    def parts(self, code):
        fields = [
            Place(f"{code}.{name}", kind, name in self.states, name in self.states and not kind.is_scalar)
            for name, kind in self.fields
        ]
        return [*fields, *(part for each in fields for part in each.kind.parts(each.code))]


def any_kind(random, enums, records=(), links=False):
    """With `links`, it may refer to other fighters."""
    enum = random.choice(enums)
    maybe = replace(enum, optional=True)
    kinds = [Number(), Number(), Number(), Switch(), Text(), Formula(), enum, maybe, maybe, Map()]
    kinds += [List(Number()), List(Number()), List(random.choice([Switch(), Text(), enum, maybe, List(Number())]))]
    kinds += [each for record in records for each in (record, List(record))]
    return random.choice(kinds + [Rival(), Rival(), Rivals()] * links)


def indented(lines):
    return [f"    {line}" for line in lines]

"""One macro, with the attributes, answers and dice that a user gives."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from hybor_core.errors import HyborWarning, InputError
from hybor_core.locale import msg
from simulator.platforms.roll20_macros.interpreter import Context, MacroError, Query, Reference, expand, post
from simulator.snapshots.distribution import Distribution, distributions
from simulator.snapshots.outputs import output_of
from simulator.snapshots.sources import macro_files, read_text

Given = Mapping[str, object] | None


@dataclass(frozen=True)
class Evaluation:
    """One run of a macro.

    `rows` is what the chat shows, `dice` the faces in the order thrown, and `answers` those given or taken.
    """

    rows: dict[str, str]
    dice: list[int]
    answers: dict[str, str]


def evaluate_macro(
    macro: str | Path,
    *,
    attributes: Given = None,
    answers: Given = None,
    dice: Sequence[int] | None = None,
    seed: int | None = None,
) -> Evaluation:
    """Run a Roll20 macro in our model of Roll20.

    Args:
        macro: Its file, or its text. `#name` calls the file `name.txt` beside it.
        attributes: By name for any character, or as `target.armour` for one. Abilities are given the same way.
        answers: By prompt: an option's label, or what is typed. The others take their default.
        dice: The faces, in the order thrown. Left out, they are rolled from `seed`.
    """
    if dice is not None and seed is not None:
        raise InputError(msg("give the dice or a seed, not both"))
    random, used = Random(seed), list[int]()

    def face(sides: int) -> int:
        if dice is None:
            return random.randint(1, sides)
        if len(used) == len(dice):
            raise MacroError(msg("it rolls a d{sides} after the dice given", sides=sides))
        if not 1 <= (given := dice[len(used)]) <= sides:
            raise MacroError(msg("a d{sides} cannot show {given}", sides=sides, given=given))
        return given

    def throw(count: int, sides: int) -> list[int]:
        for _ in range(count):
            used.append(face(sides))
        return used[-count:]

    with _expanded(macro, attributes, answers) as (text, taken):
        output = output_of(messages := post(text, throw))
        if dice is not None and len(used) < len(dice):
            raise MacroError(msg("it rolls {count} dice, not {other_count}", count=len(used), other_count=len(dice)))
    titles = {label: value for label, value in output.fixed.items() if label == "name"}
    if typed := [each.rolls[-1].expression for each in messages if each.kind.endswith("rollresult")]:
        titles[msg("roll")] = " / ".join(typed)
    return Evaluation(titles | output.rolled | output.fixed, used, taken)


def macro_odds(macro: str | Path, *, attributes: Given = None, answers: Given = None) -> list[Distribution]:
    """The exact odds of each number that a macro shows. The arguments are those of `evaluate_macro`."""
    with _expanded(macro, attributes, answers) as (text, _):
        if not (found := distributions(text)):
            raise MacroError(msg("it shows no roll"))
        return found


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").replace("‚", ",").split())


class _Given:
    """What the user gave. Whatever the macro never asks for is an error, as it is most likely misspelt."""

    def __init__(self, attributes: Given, answers: Given) -> None:
        self.attributes = {_folded(key).replace(".", "|"): (key, value) for key, value in (attributes or {}).items()}
        self.answers = {_folded(key): (key, value) for key, value in (answers or {}).items()}
        self.unused = {*(attributes or {}), *(answers or {})}
        self.read: dict[str, None] = {}
        self.missing: dict[str, None] = {}
        self.taken: dict[str, str] = {}

    def attribute(self, reference: Reference) -> object:
        name = f"{reference.name}|max" if reference.max else reference.name
        written = str(reference).replace("|", ".")
        self.read[written] = None
        for key in (str(reference), f"{reference.owner}|{name}", name):
            if found := self.attributes.get(_folded(key).replace(".", "|")):
                self.unused.discard(found[0])
                return int(found[1]) if isinstance(found[1], bool) else found[1]
        self.missing[written] = None
        return 0

    def answer(self, query: Query) -> str:
        key, answer = self.answers.get(_folded(query.prompt), ("", query.default))
        self.unused.discard(key)
        labels = {_folded(label): label for label in query.options}
        self.taken[query.prompt] = labels.get(_folded(str(answer)), str(answer))
        return self.taken[query.prompt]

    def problems(self) -> Iterator[str]:
        if self.missing:
            options = " ".join(f"--attr {name}={'NAME' if name.endswith('_name') else 0}" for name in self.missing)
            yield msg("it reads attributes that were not given; add {options}", options=options)
        known = ", ".join([*self.read, *self.taken]) or msg("nothing")
        for key in sorted(self.unused):
            yield msg("it never uses “{key}” (it uses {known})", key=key, known=known)


@contextmanager
def _expanded(macro: str | Path, attributes: Given, answers: Given) -> Iterator[tuple[str, dict[str, str]]]:
    """A macro's expanded text, and its answers. Inside the block, a fault in the macro counts as bad input."""
    is_text = isinstance(macro, str) and bool(re.search(r"\[\[|[@?&%]\{|^/(r|roll|gr|gmroll) ", macro))
    if not is_text and re.fullmatch(r"[\d(]*d\d[^./\\]*", str(macro)):
        raise InputError(msg("{macro}: a roll is written [[{macro}]]", macro=macro))
    place, text = (msg("the macro"), str(macro)) if is_text else (str(macro), read_text(Path(macro)))
    given, called, waiting = _Given(attributes, answers), dict[str, str](), [text]
    files = {} if is_text else macro_files(Path(macro).parent)
    while waiting:
        for name in set(re.findall(r"(?<!\S)#(\S+)", waiting.pop())) & files.keys() - called.keys():
            called[name] = read_text(files[name]).strip()
            waiting.append(called[name])
    try:
        context = Context(given.attribute, given.answer, lambda ability: str(given.attribute(ability)), called)
        expanded = expand(text, context)
        if problems := [f"{place}: {problem}" for problem in given.problems()]:
            raise InputError(*problems)
        warn_of_calls(place, expanded)
        yield expanded, given.taken
    except MacroError as error:
        raise InputError(f"{place}: {error}") from None


def warn_of_calls(place: str, expanded: str) -> None:
    if call := re.search(r"(?<!\S)#([^\W\d]\S{0,60})", expanded):
        message = msg(
            "{place}: there is no {call}.txt beside it, so {other_call} stays text",
            place=place,
            call=call[1],
            other_call=call[0],
        )
        warnings.warn(message, HyborWarning, stacklevel=2)

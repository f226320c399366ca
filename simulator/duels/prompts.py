"""What a duel that is played step by step waits for, in words. Every function needs the game in force."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from hybor_core.engine.declarations import Action, Question
from hybor_core.engine.dice import Pool
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Parameter
from hybor_core.engine.seeded import SeededTable, encode_values
from hybor_core.files.forms import Control
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.duels.entries import entry_words
from simulator.duels.moves import MoveRecorder, options_offered
from simulator.duels.rolls import usual_input


class Option(NamedTuple):
    label: str
    refusal: str = ""


class Offer(NamedTuple):
    """A move that may be added to a script, which `written` starts."""

    written: Plain
    label: str
    controls: tuple[Control, ...] = ()
    may_be_forced: bool = False

    @property
    def id(self) -> str:
        return str(self.written.get("action") or f"roll-{self.written['roll']}")


@frozen
class Prompt:
    """`options` are a die's sides, a question's answers, or the text that is suggested.

    Args:
        count: How many dice are thrown.
        longest: The most characters of a text, or of the note that may go with an answer.
        offers: For a move, by the name of who makes it. Those that nobody makes are under "".
    """

    kind: Literal["dice", "answer", "text", "move"]
    title: str
    options: tuple[Option, ...] = ()
    count: int = 0
    longest: int = 0
    offers: dict[str, list[Offer]] | None = None


def dice_prompt(who: Any, pool: Pool) -> Prompt:
    faces = tuple(Option(str(face).replace("-", "−")) for face in pool.faces or range(1, pool.sides + 1))
    return Prompt("dice", msg("{who} rolls {notation}", who=who.name, notation=pool.notation), faces, count=pool.count)


def question_prompt(table: SeededTable, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Prompt:
    texts, names = table.game.texts(), [each.name for each in table.fighters]
    told = encode_values(question.context, question.told(context))
    words = {each.name: texts.value(each.kind, told[each.name], names) for each in question.context}
    options = tuple(
        Option(
            texts.answer(question.option.kind, each["answer"], names, question.id),
            texts[each["refusal"]] if each["refusal"] else "",
        )
        for each in options_offered(table, question, who, context)
    )
    title = texts.fill(f"question.{question.id}", {"who": who.name, **words})
    longest = question.longest if question.is_typed or question.note else 0
    return Prompt("text" if question.is_typed else "answer", title, options, longest=longest)


def move_prompt(table: MoveRecorder, *, only_rolls: bool) -> Prompt:
    """A script makes its lone rolls after its last move, so only others may follow one."""
    game = table.game
    offers: dict[str, list[Offer]] = {each.name: [] for each in table.fighters} | {"": []}
    takers: list[tuple[Plain, Sequence[Parameter], Action[...] | None]]
    takers = [({"action": id}, each.parameters, each) for id, each in game.actions.items() if not only_rolls]
    takers += [({"roll": id}, each.parameters, None) for id, each in game.rolls.items()]
    for written, parameters, action in takers:
        label = move_label(game, written)
        actor = next((each for each in parameters if each.name == "me"), None)
        for me in filter(actor.kind.admits, table.fighters) if actor else [None]:
            if action and action.row and not action.rows(me, table.scene):
                continue
            controls = tuple(_control(table, each, me, action) for each in parameters if each is not actor)
            its = written | ({"me": me.name} if me else {})
            offers[me.name if me else ""].append(Offer(its, label, controls, bool(action and action.refusal)))
    if game.has_fights and not only_rolls:
        offers[""] += [Offer({"action": id}, move_label(game, {"action": id})) for id in _next_steps(table)]
    return Prompt("move", msg("What happens next?"), offers={name: its for name, its in offers.items() if its})


def _next_steps(table: MoveRecorder) -> Iterator[str]:
    yield "begin_round" if table.round else "begin_fight"
    if len(table.fighters) < len(table.everyone):
        yield "add_latecomer"
    if table.round and table.game.turns.has_hooks:
        yield "end_fight"


def move_label(game: Game, written: Plain) -> str:
    if "roll" in written:
        return msg("{roll} (the roll alone)", roll=game.texts()[f"roll.{written['roll']}"])
    steps = {
        "begin_fight": msg("Begin the fight"),
        "begin_round": msg("Begin the next round"),
        "add_latecomer": msg("Bring in a latecomer"),
        "end_fight": msg("End the fight"),
    }
    return steps.get(written["action"]) or game.texts()[f"action.{written['action']}"]


def _control(table: MoveRecorder, parameter: Parameter, me: Any, action: Action[...] | None) -> Control:
    """An input, whose values are texts that a script may hold."""
    texts, kind, name = table.game.texts(), parameter.kind, parameter.name
    label = texts.get(f"input.{name}") or (msg("Target") if name == "foe" else texts[f"input.{name}"])
    if parameter.is_targets:
        ticks = tuple(Control(name, each.name, "switch") for each in table.fighters)
        return Control(name, label, "ticks", parts=ticks)
    nothing = {"": texts["word.none"]} if kind.optional else {}
    if action and action.row and name == action.row.name:
        words = entry_words(table.game, kind, action.rows(me, table.scene), [each.name for each in table.fighters])
        return Control(name, label, "choice", "1", options={str(at): word for at, word in enumerate(words, 1)})
    if kind.is_reference:
        # Foes come first, and oneself last.
        able = sorted(
            filter(kind.admits, table.fighters), key=lambda each: (bool(me) and each.side == me.side, each is me)
        )
        options = nothing | {each.name: each.name for each in able}
        return Control(name, label, "choice", next(iter(options), ""), options=options)
    usual = usual_input(parameter)
    if kind.members:
        options = nothing | {_text(each): texts.value(kind, each) for each in map(kind.encode, kind.members)}
        return Control(name, label, "choice", _text(usual), options=options)
    if kind.has_bounds:
        return Control(name, label, "number", _text(usual), parameter.bounds.least, parameter.bounds.most)
    keys = getattr(me, parameter.link, None) if parameter.link else None
    if keys:
        options = {_text(usual): "—"} | {key: texts.get(f"key.{parameter.link}.{key}") or key for key in keys}
        return Control(name, label, "choice", _text(usual), options=options)
    return Control(name, label, "text", usual if kind.is_free_text else "")


def _text(plain: Any) -> str:
    return "" if plain is None else str(plain).lower() if isinstance(plain, bool) else str(plain)

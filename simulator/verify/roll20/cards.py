"""Reading a macro's card as a player does: its title, which row shows what, and its legend."""

import re
from dataclasses import dataclass
from itertools import groupby

from exporters.roll20.wording import MOST_LEGEND_SPANS, has_total
from hybor_core.engine.declarations import Roll, Tracker
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule, parameters_of, result_of
from hybor_core.engine.texts import Texts
from hybor_core.language import Language
from hybor_core.locale import msg
from simulator.duels.rolls import row_label
from simulator.platforms.errors import BrokenError
from simulator.platforms.roll20_macros.expansion import decode_entities
from simulator.platforms.roll20_macros.interpreter import Message
from simulator.platforms.roll20_macros.legends import ENTRIES, spans_in
from simulator.verify.findings import MismatchError, expect
from simulator.verify.roll20.samples import parts_of

TRACKER_SIGNS = {Tracker.SET: "=", Tracker.ADD: "+", Tracker.SUBTRACT: "-"}
_LEGEND_TOTALS = (-1000, *range(-50, 151), 2000)


@dataclass(frozen=True)
class CardRows:
    """A card's layout.

    `places` has, for each of `parts_of(roll)`, the roll that shows it, or None. `outcomes` is the member for each
    number.
    """

    places: tuple[int | None, ...]
    outcomes: tuple[int, ...]


def shown_parts(roll: Roll) -> list[str]:
    return [part for part in parts_of(roll) if part != "total" or has_total(roll)]


def in_words(texts: Texts, part: Rule, member: int) -> str:
    return texts.value(result_of(part), result_of(part).encode(member))


def rows_of(message: Message) -> list[tuple[str, str]]:
    """The rows of a message, which must be a card that everyone sees."""
    expect(msg("the message"), ["general", "default"], [message.kind, message.template])
    return [(decode_entities(key).strip(), value.strip()) for key, value in message.fields.items()]


def read_card(game: Game, roll: Roll, language: Language, message: Message) -> CardRows:
    texts, rows = game.texts(language), rows_of(message)

    def take(label: str) -> str | None:
        at = next((at for at, (key, _) in enumerate(rows) if key == label.strip()), None)
        return None if at is None else rows.pop(at)[1]

    def needed(label: str) -> str:
        if (value := take(label)) is None:
            raise BrokenError(msg("its card has no row “{label}”", label=label))
        return value

    expect(msg("the title"), texts[f"roll.{roll.id}"].strip(), decode_entities(needed("name")))
    places = {}
    for part in shown_parts(roll):
        value = needed(label := row_label(texts, roll, part))
        if not (reuse := re.fullmatch(r"\$\[\[(\d+)\]\]", value)):
            raise MismatchError(label, msg("a roll"), value)
        places[part] = int(reuse[1])
    outcomes: tuple[int, ...] = ()
    if roll.outcome:
        label = texts.fill("macro.key", {"label": row_label(texts, roll, "outcome")})
        outcomes = _key(texts, roll.outcome, label, needed(label))
    for reading in roll.legend:
        label = texts.fill("macro.by_total", {"label": texts[f"label.{reading.__name__}"]})
        if [each.name for each in parameters_of(reading)] == ["total"] and not result_of(reading).optional:
            _check_legend(texts, reading, label, take(label))
    if note := texts.get(f"roll_note.{roll.id}"):
        expect(texts["macro.note"], note.strip(), decode_entities(needed(texts["macro.note"])))
    expect(msg("other rows"), [], [key for key, _ in rows])
    return CardRows(tuple(places.get(part) for part in parts_of(roll)), outcomes)


def _key(texts: Texts, outcome: Rule, label: str, row: str) -> tuple[int, ...]:
    """The member for each number in a card's key.

    A key may leave out a member that no roll gives. If a roll does give it, that case fails.
    """
    members = {in_words(texts, outcome, member).strip(): member for member in result_of(outcome).members}
    entries = [entry.partition(" ") for entry in ENTRIES.split(row)]
    named = [decode_entities(words).strip() for _, _, words in entries]
    is_numbered = [number for number, _, _ in entries] == [str(rank) for rank in range(len(entries))]
    if not is_numbered or len(set(named)) < len(named) or not members.keys() >= set(named):
        raise MismatchError(label, " · ".join(f"{rank} {words}" for rank, words in enumerate(members)), row)
    return tuple(members[words] for words in named)


def _check_legend(texts: Texts, reading: Rule, label: str, row: str | None) -> None:
    """Check a legend: every total must fall in exactly one span."""
    spans = [span for span in spans_in(row) if span] if row else []
    if row and len(spans) < len(spans_in(row)):
        raise MismatchError(label, msg("totals, then their name"), row)
    ends = [end + step for span in spans for end in (span.low, span.high) if end is not None for step in (-1, 0, 1)]
    try:
        words = {total: in_words(texts, reading, reading(total=total)) for total in sorted({*_LEGEND_TOTALS, *ends})}
    except (ArithmeticError, IndexError, ValueError):
        words = {}
    if not 1 < len(list(groupby(words.values()))) <= MOST_LEGEND_SPANS:
        # No short legend gives this reading.
        expect(label, None, row)
        return
    for total, expected in words.items():
        got = [span.name for span in spans if span.holds(total)]
        expect(msg("{label}, a total of {total}", label=label, total=total), [expected.strip()], got)

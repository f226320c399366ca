"""A game's rules in words, with the numbers of the house rules in force."""

from collections.abc import Callable
from typing import Any

from hybor_core.engine.ability_pages import ability_blocks
from hybor_core.engine.game import Game
from hybor_core.engine.prose import Block, blocks_of, cells_of
from hybor_core.engine.rule_changes import RuleChanges, rule_changes
from hybor_core.engine.texts import Texts
from hybor_core.frozen import frozen
from hybor_core.language import Language
from hybor_core.model import FieldSpec, encode_record, fields_of

# Where a statement comes from: the source text, the game's other pages, or this project.
ORIGINS = ("rule", "related", "ruling")
# What follows the rules. An example keeps to the game's own settings, since its story hangs on them.
CHAPTERS = ("example", "chapter")


@frozen
class Passage:
    origin: str
    label: str
    blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return " ".join(block.words for block in self.blocks)


@frozen
class Setting:
    key: str
    label: str
    value: str
    default: str
    table: Block | None = None

    @property
    def changed(self) -> bool:
        return self.value != self.default


@frozen
class RuleEntry:
    id: str
    title: str
    passages: tuple[Passage, ...]
    settings: tuple[Setting, ...]
    is_rule: bool = True

    @property
    def heading(self) -> str:
        is_named = self.is_rule and self.id.casefold() != self.title.casefold()
        return f"{self.id}. {self.title}" if is_named else self.title

    @property
    def listed(self) -> tuple[Setting, ...]:
        """The settings to list after the passages, which have shown the tables. A changed one is listed to say so."""
        return tuple(each for each in self.settings if each.changed or not each.table)


@frozen
class Rulebook:
    title: str
    summary: str
    credit: str
    entries: tuple[RuleEntry, ...]
    chapters: tuple[RuleEntry, ...] = ()
    changes: RuleEntry | None = None
    """For a variant, the page that lists the rules that it changes."""

    @property
    def pages(self) -> tuple[RuleEntry, ...]:
        return (*filter(None, [self.changes]), *self.entries, *self.chapters)


def ids_under(texts: Texts, group: str) -> list[str]:
    keys = (key.split(".") for key in (*texts.entries, *texts.fallback))
    return list(dict.fromkeys(parts[1] for parts in keys if parts[0] == group and len(parts) > 2))


def rule_ids(game: Game) -> list[str]:
    """The ids of the rulebook's entries, in the order of the game's texts."""
    return ids_under(game.texts("en"), "rule")


def _table(texts: Texts, spec: FieldSpec, plain: Any) -> Block | None:
    """A setting that is a tuple of tuples, under the headings that the texts give it, or else numbers from 0."""
    if not (spec.kind.item and spec.kind.item.item and plain):
        return None
    width, cell = max(map(len, plain)), spec.kind.item.item
    corner, names, columns = (texts.get(f"table.{spec.name}.{part}") for part in ("corner", "rows", "columns"))

    def headings(written: str, count: int) -> list[str]:
        given = cells_of(written) if written else ()
        return [given[at] if at < len(given) else str(at) for at in range(count)]

    cells = ([texts.value(cell, each) for each in row] + [""] * (width - len(row)) for row in plain)
    rows = tuple((name, *row) for name, row in zip(headings(names, len(plain)), cells, strict=True))
    return Block(head=(corner, *headings(columns, width)), rows=rows)


def _added(game: Game, texts: Texts) -> dict[str, Setting]:
    """What house rules add to the settings, in the same form."""
    told = (f"{texts[f'key.abilities.{id}']} – {texts[f'ability.says.{id}']}" for id in game.abilities.house)
    values = {"abilities": " ".join(told), "sentences": " ".join(game.sentences)}
    none = texts["word.none"]
    return {key: Setting(key, texts[f"origin.{key}"], value or none, none) for key, value in values.items()}


def settings_of(game: Game, language: Language | None = None) -> dict[str, Setting]:
    texts, model = game.texts(language), type(game.rules)
    values, defaults = encode_record(model, game.rules), encode_record(model, model())
    return _added(game, texts) | {
        key: Setting(
            key,
            texts[f"setting.{key}"],
            texts.value(spec.kind, values[key]),
            texts.value(spec.kind, defaults[key]),
            _table(texts, spec, values[key]),
        )
        for key, spec in fields_of(model).items()
    }


def _reader(game: Game, language: Language | None) -> Callable[[str], tuple[Block, ...]]:
    """Gives the blocks of a key's text, under this game's house rules."""
    texts, settings = game.texts(language), settings_of(game, language)
    values = encode_record(type(game.rules), game.rules)
    words = {key: each.label if each.table else each.value for key, each in settings.items()}
    tables = {key: each.table for key, each in settings.items() if each.table}
    return lambda key: tuple(blocks_of(texts[key], values, words, tables, texts.language))


def _changes_page(texts: Texts, base: str, entries: tuple[RuleEntry, ...], changes: RuleChanges) -> RuleEntry | None:
    lists = {
        "changed": [each.heading for each in entries if each.id in (*changes.rewritten, *changes.recoded)],
        "added": [each.heading for each in entries if each.id in changes.added],
        "unplaced": list(changes.unplaced),
    }
    blocks = [
        block
        for key, items in lists.items()
        for block in (Block(texts[f"origin.list_{key}"]), Block(items=tuple(items)))
        if items
    ]
    title = texts.fill("origin.changes", {"base": base})
    return RuleEntry("changes", title, (Passage("", "", tuple(blocks)),), (), is_rule=False) if blocks else None


def rulebook(game: Game, language: Language | None = None) -> Rulebook:
    texts, specs = game.texts(language), fields_of(type(game.rules))
    settings, read = settings_of(game, language), _reader(game, language)

    changes, base = rule_changes(game, rule_ids(game)), game.lineage[0].texts(texts.language)["title"]

    def entry(id: str) -> RuleEntry:
        keys = {origin: f"rule.{id}.{origin}" for origin in ORIGINS}
        passages = [
            Passage(origin, texts[f"origin.{origin}"], read(key)) for origin, key in keys.items() if key in texts
        ]
        for how in (each for each in ("added", "rewritten", "recoded") if id in getattr(changes, each)):
            passages.insert(
                0, Passage("", texts["origin.variant"], (Block(texts.fill(f"origin.{how}", {"base": base})),))
            )
        own = [each for key, each in settings.items() if key in specs and specs[key].declared.rule == id]
        shown = [block for passage in passages for block in passage.blocks]
        passages += [Passage("", each.label, (each.table,)) for each in own if each.table and each.table not in shown]
        return RuleEntry(id, texts[f"rule.{id}.title"], tuple(passages), tuple(own))

    def chapter(group: str, id: str) -> RuleEntry:
        blocks = read(f"{group}.{id}.text")
        if group == "example" and any(each.changed for each in settings.values()):
            usual = _reader(game.without_house_rules(), language)
            blocks = (Block(texts["origin.usual_rules"]), *usual(f"{group}.{id}.text"))
        return RuleEntry(f"{group}.{id}", texts[f"{group}.{id}.title"], (Passage("", "", blocks),), (), is_rule=False)

    chapters = tuple(chapter(group, id) for group in CHAPTERS for id in ids_under(texts, group))
    if game.abilities:
        listed = Passage("ruling", texts["origin.ruling"], tuple(ability_blocks(game.abilities, texts)))
        chapters += (RuleEntry("abilities", texts["ability.book.title"], (listed,), (), is_rule=False),)
    if game.sentences:
        told = Passage("", "", (Block(texts["origin.by_hand"]), Block(items=game.sentences)))
        chapters += (RuleEntry("sentences", texts["origin.sentences"], (told,), (), is_rule=False),)
    entries = tuple(map(entry, rule_ids(game)))
    page = _changes_page(texts, base, entries, changes)
    return Rulebook(texts["title"], texts.get("summary"), texts.get("credit"), entries, chapters, page)

"""A game's rules in words, with the numbers of the house rules in force."""

from dataclasses import dataclass

from hybor_core.engine.game import Game
from hybor_core.language import Language
from hybor_core.model import encode_record, fields_of

# Where a statement comes from: the source text, the game's other pages, or this project.
ORIGINS = ("rule", "related", "ruling")


@dataclass(frozen=True)
class Passage:
    origin: str
    label: str
    text: str


@dataclass(frozen=True)
class Setting:
    key: str
    label: str
    value: str
    default: str

    @property
    def changed(self) -> bool:
        return self.value != self.default


@dataclass(frozen=True)
class RuleEntry:
    id: str
    title: str
    passages: tuple[Passage, ...]
    settings: tuple[Setting, ...]


@dataclass(frozen=True)
class Rulebook:
    title: str
    summary: str
    credit: str
    entries: tuple[RuleEntry, ...]


def rule_ids(game: Game) -> list[str]:
    """The ids of the rulebook's entries, in the order of the game's texts."""
    texts = game.texts("en")
    keys = (key.split(".") for key in (*texts.entries, *texts.fallback))
    return list(dict.fromkeys(parts[1] for parts in keys if parts[0] == "rule"))


def settings_of(game: Game, language: Language | None = None) -> dict[str, Setting]:
    texts, model = game.texts(language), type(game.rules)
    values, defaults = encode_record(model, game.rules), encode_record(model, model())
    return {
        key: Setting(
            key, texts[f"setting.{key}"], texts.value(spec.kind, values[key]), texts.value(spec.kind, defaults[key])
        )
        for key, spec in fields_of(model).items()
    }


def rulebook(game: Game, language: Language | None = None) -> Rulebook:
    texts, specs = game.texts(language), fields_of(type(game.rules))
    settings = settings_of(game, language)
    numbers = {key: setting.value for key, setting in settings.items()}
    entries = tuple(
        RuleEntry(
            id,
            texts[f"rule.{id}.title"],
            tuple(
                Passage(origin, texts[f"origin.{origin}"], texts.fill(f"rule.{id}.{origin}", numbers))
                for origin in ORIGINS
                if f"rule.{id}.{origin}" in texts
            ),
            tuple(setting for key, setting in settings.items() if specs[key].declared.rule == id),
        )
        for id in rule_ids(game)
    )
    return Rulebook(texts["title"], texts.get("summary"), texts.get("credit"), entries)

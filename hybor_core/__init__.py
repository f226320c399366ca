"""What a game is written with. To export, play or verify one, import `hybor`."""

from typing import TYPE_CHECKING

from hybor_core.lazy import lazy_names

if TYPE_CHECKING:
    from hybor_core.engine.ability_parts import ability
    from hybor_core.engine.actors import ActorKind
    from hybor_core.engine.clocks import Clock
    from hybor_core.engine.decks import deal, shuffle
    from hybor_core.engine.declarations import Agent, Roll, Tracker, action, event, question
    from hybor_core.engine.dice import Dice, Pool, best_of
    from hybor_core.engine.effect_rules import effects
    from hybor_core.engine.effects import Effect, Until
    from hybor_core.engine.game import Game
    from hybor_core.engine.loop import are_foes, is_fighting, next_actor
    from hybor_core.engine.macros import Macro
    from hybor_core.engine.parameters import Actor, Input, Target, Targets
    from hybor_core.engine.reactions import reaction
    from hybor_core.engine.sheet import Gauge, Look, Section, Sheet, Shortcut, Status, Tick
    from hybor_core.engine.table import Table
    from hybor_core.engine.targeting import pick_target, target
    from hybor_core.engine.throws import explode, reroll, successes
    from hybor_core.engine.turns import Turns
    from hybor_core.language import tr
    from hybor_core.locale import msg
    from hybor_core.model.fields import FromRules, Link, memory, record, setting, state, switch, track, trait
    from hybor_core.model.making import copy_of
    from hybor_core.model.records import Combatant, HouseRules, Record
else:
    __getattr__, __dir__ = lazy_names(__name__)

__all__ = [
    "Actor",
    "ActorKind",
    "Agent",
    "Clock",
    "Combatant",
    "Dice",
    "Effect",
    "FromRules",
    "Game",
    "Gauge",
    "HouseRules",
    "Input",
    "Link",
    "Look",
    "Macro",
    "Pool",
    "Record",
    "Roll",
    "Section",
    "Sheet",
    "Shortcut",
    "Status",
    "Table",
    "Target",
    "Targets",
    "Tick",
    "Tracker",
    "Turns",
    "Until",
    "ability",
    "action",
    "are_foes",
    "best_of",
    "copy_of",
    "deal",
    "effects",
    "event",
    "explode",
    "is_fighting",
    "memory",
    "msg",
    "next_actor",
    "pick_target",
    "question",
    "reaction",
    "record",
    "reroll",
    "setting",
    "shuffle",
    "state",
    "successes",
    "switch",
    "target",
    "tr",
    "track",
    "trait",
]

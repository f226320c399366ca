"""The sheets of heroes and of monsters."""

from hybor_core import Effect, Gauge, Look, Section, Sheet, Shortcut, Status, Tick

from .checks import ability_check
from .conditions import armor_of
from .magic import spell_attack, spell_dc
from .model import Fighter, Hero, is_down, is_dying, is_stable, proficiency_bonus
from .turns import initiative_bonus
from .words import Ability, Condition


def full_points(me: Fighter) -> int:
    return me.hit_points


def hit_dice(me: Hero) -> int:
    return me.level


LIFE = Gauge("life", spent="damage_taken", size=full_points, health=True)
DICE = Gauge("hit_dice", spent="hit_dice_spent", size=hit_dice)
BODY = Section("body", (LIFE, "hit_points", "temporary_points", "armor_class", armor_of, initiative_bonus))
ABILITIES = Section("abilities", tuple(each.name.lower() for each in Ability))
TRAINING = Section("training", ("saves", "skills"))
DEFENSES = Section("defenses", ("resistances", "immunities", "vulnerabilities"))
EFFECTS = Section("conditions", ("effects",))

HERO_SHEET = Sheet(
    sections=(
        Section("career", ("calling", "level", proficiency_bonus, "hit_die", DICE)),
        BODY,
        Section("last_breath", ("death_successes", "death_failures"), when=is_down),
        ABILITIES,
        TRAINING,
        Section("arms", ("attacks_per_action", "weapons")),
        Section("magic", ("casting_ability", spell_attack, spell_dc, "slots", "spells")),
        Section("pack", ("gear",)),
        EFFECTS,
        DEFENSES,
    )
)
MONSTER_SHEET = Sheet(
    sections=(
        BODY,
        ABILITIES,
        Section("threats", ("attacks", "powers")),
        EFFECTS,
        DEFENSES,
        Section("nature", ("regeneration", "proficiency", "condition_immunities")),
        TRAINING,
    )
)

LOOKS = {
    Condition.BLINDED: ("blind", "bleeding-eye"),
    Condition.CHARMED: ("daze", "chained-heart"),
    Condition.DEAFENED: ("deaf", "interdiction"),
    Condition.FRIGHTENED: ("terror", "screaming"),
    Condition.GRAPPLED: ("trap", "grab"),
    Condition.INCAPACITATED: ("cancel", "broken-skull"),
    Condition.INVISIBLE: ("invisible", "ninja-mask"),
    Condition.PARALYZED: ("paralysis", "padlock"),
    Condition.PETRIFIED: ("statue", "frozen-orb"),
    Condition.POISONED: ("poison", "chemical-bolt"),
    Condition.PRONE: ("falling", "back-pain"),
    Condition.RESTRAINED: ("net", "fishing-net"),
    Condition.STUNNED: ("stoned", "pummeled"),
    Condition.UNCONSCIOUS: ("unconscious", "sleepy"),
    Condition.DODGING: ("wing", "tread"),
    Condition.BLESSED: ("angel", "angel-outfit"),
    Condition.CURSED: ("downgrade", "broken-heart"),
    Condition.WARDED: ("holy-shield", "white-tower"),
    Condition.SHIELDED: ("mage-shield", "bolt-shield"),
    Condition.OUTLINED: ("light", "aura"),
    Condition.MARKED: ("target", "archery-target"),
}

SHEET = Sheet(
    statuses=(
        Status("dying", is_dying, icon="blood", marker="half-heart"),
        Status("stable", is_stable, icon="regen", marker="green"),
        *(Effect.status(kind, icon=icon, marker=marker) for kind, (icon, marker) in LOOKS.items()),
    ),
    shortcuts=tuple(Shortcut(each.name.lower(), ability_check, {"ability": each}) for each in Ability),
    ticks=(Tick("skills", sets="proficient"),),
    look=Look(accent="#8a1f1f", dark_accent="#f0998a"),
)

"""The game's fixed lists."""

from enum import IntEnum


class Ability(IntEnum):
    STRENGTH = 0
    DEXTERITY = 1
    CONSTITUTION = 2
    INTELLIGENCE = 3
    WISDOM = 4
    CHARISMA = 5


class DamageType(IntEnum):
    BLUDGEONING = 0
    PIERCING = 1
    SLASHING = 2
    ACID = 3
    COLD = 4
    FIRE = 5
    FORCE = 6
    LIGHTNING = 7
    NECROTIC = 8
    POISON = 9
    PSYCHIC = 10
    RADIANT = 11
    THUNDER = 12


class Condition(IntEnum):
    BLINDED = 0
    CHARMED = 1
    DEAFENED = 2
    FRIGHTENED = 3
    GRAPPLED = 4
    INCAPACITATED = 5
    INVISIBLE = 6
    PARALYZED = 7
    PETRIFIED = 8
    POISONED = 9
    PRONE = 10
    RESTRAINED = 11
    STUNNED = 12
    UNCONSCIOUS = 13
    DODGING = 14
    BLESSED = 15
    CURSED = 16
    WARDED = 17
    SHIELDED = 18
    OUTLINED = 19
    MARKED = 20


class Casting(IntEnum):
    ACTION = 0
    BONUS_ACTION = 1
    WHEN_HIT = 2
    WHEN_HURT = 3


class Aim(IntEnum):
    """How a spell reaches its target."""

    WILLING = 0
    UNERRING = 1
    MELEE = 2
    RANGED = 3
    SAVE_HALVES = 4
    SAVE_NEGATES = 5


class Edge(IntEnum):
    NORMAL = 0
    ADVANTAGE = 1
    DISADVANTAGE = 2


class Blow(IntEnum):
    MISS = 0
    HIT = 1
    CRITICAL = 2


class Result(IntEnum):
    FAILURE = 0
    SUCCESS = 1


class Refusal(IntEnum):
    INCAPACITATED = 0
    ACTION_SPENT = 1
    BONUS_ACTION_SPENT = 2
    REACTION_SPENT = 3
    TARGET_DEAD = 4
    CHARMED = 5
    NO_SLOT = 6
    ONE_SLOT_A_TURN = 7
    WRONG_MOMENT = 8
    NO_TARGET = 9
    TOO_MANY_TARGETS = 10
    NONE_LEFT = 11
    NO_USE = 12
    NOT_DYING = 13
    IN_A_FIGHT = 14
    NOT_RECHARGED = 15
    NOT_YET = 16

"""The words that the rules use."""

from enum import IntEnum


class Attribute(IntEnum):
    APLOMB = 0
    AGILITY = 1
    PERCEPTION = 2
    STRENGTH = 3


class Degree(IntEnum):
    CRITICAL_FAILURE = 0
    FAILURE = 1
    SUCCESS = 2
    CRITICAL_SUCCESS = 3


class Blow(IntEnum):
    MELEE = 0
    MISSILE = 1
    GUNSHOT = 2


class Answer(IntEnum):
    DEFEND = 0
    DODGE = 1
    PARRY = 2
    GIVE_UP = 3


class Parry(IntEnum):
    """A cell of the parry table."""

    AS_DEFENCE = 0
    BLOCKED = 1
    DEFENDER_DROPS = 2
    ATTACKER_DROPS = 3


class Cost(IntEnum):
    """Whatever has a fixed price in initiative points."""

    ATTACK = 0
    DEFEND = 1
    DODGE = 2
    PARRY = 3
    DISENGAGE = 4
    PICK_UP = 5
    QUICK_SHOT = 6
    CAREFUL_SHOT = 7
    RELOAD = 8
    RESERVE = 9


class Move(IntEnum):
    ATTACK = 0
    RUN = 1
    FALL_BACK = 2
    DISENGAGE = 3
    PICK_UP = 4
    QUICK_SHOT = 5
    CAREFUL_SHOT = 6
    RELOAD = 7
    RESERVE = 8


class Refusal(IntEnum):
    OUT = 0
    NO_INITIATIVE = 1
    TARGET_OUT = 2
    TARGET_IS_SELF = 3
    NOT_A_FOE = 4
    ENGAGED = 5
    NOT_ENGAGED = 6
    TOO_FAR = 7
    ALREADY_THERE = 8
    NOTHING_TO_SHOOT = 9
    UNLOADED = 10
    LOADED = 11
    NOT_DISARMED = 12
    ALREADY_RESERVED = 13
    RESERVE_CANNOT_AIM = 14
    BELOW_ZERO = 15
    MELEE_ONLY = 16
    NOTHING_TO_PARRY_WITH = 17
    GUNSHOT = 18
    TOO_SLOW = 19
    NO_FIGHT = 20
    TOO_LONG_A_RUN = 21

"""Decks of cards. A deck is a list whose order means nothing, so a VTT stores no order that a player could look up."""

from typing import TypeVar

from hybor_core.engine.table import Table
from hybor_core.locale import msg

CardT = TypeVar("CardT")


def deal(table: Table, deck: list[CardT]) -> CardT:
    """Take a card out of a deck, each as likely as the next."""
    if not deck:
        raise ValueError(msg("this deck is empty: test it first, or `shuffle` cards into it"))
    return deck.pop(table.draw(len(deck)))


def shuffle(pile: list[CardT], *, into: list[CardT]) -> None:
    """Put all the cards of a pile, such as a hand or the discards, back into a deck."""
    for _ in range(len(pile)):
        into.append(pile.pop())

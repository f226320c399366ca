"""Checking a user's file, with the warnings that take a look at its fights."""

from pathlib import Path

from hybor_core.engine.game import Game
from hybor_core.files import checking
from hybor_core.files.checked_file import CheckedFile
from hybor_core.parsing.problems import Problems
from simulator.duels.defaults import unread_lists, warn_of_defaults


def check_file(
    path: str | Path,
    *,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
    agents: str | Path | None = None,
) -> CheckedFile:
    """Read a scenario, a house-rules file or a roster, and raise `InputError` with all that is wrong in it.

    Args:
        game: Left out, the game that the file names, or else the built-in one that knows most of its keys.
        rules: A house-rules file to read it under.
        agents: A Python file of the user's own agents.
    """
    checked = checking.check_file(path, game=game, rules=rules, agents=agents)
    if checked.scenario and checked.kind == "scenario":
        warn_of_defaults(checked.scenario)
    else:
        for cause in unread_lists(checked.game, checked.fighters):
            Problems(str(path)).warn("", cause)
    return checked

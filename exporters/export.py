"""Exporting a game for both VTTs."""

from dataclasses import dataclass
from pathlib import Path

from exporters.archive import zip_of
from exporters.foundry.system import foundry_system
from exporters.output import Output, record_in
from exporters.provenance import TARGETS, Target
from exporters.roll20.bundle import roll20_bundle
from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.files.roster import read_roster
from hybor_core.files.validation import not_among
from hybor_core.loading import load_game


@dataclass(frozen=True)
class Export:
    """Where the files are. A target that was not asked for is None."""

    game: Game
    foundry: Path | None = None
    foundry_zip: Path | None = None
    roll20: Path | None = None


def export(
    game: str | Path | Game,
    out: str | Path,
    *,
    to: Target | None = None,
    rules: str | Path | None = None,
    roster: str | Path | None = None,
) -> Export:
    """Write `out/foundry/<id>/`, `out/foundry/<id>.zip` and `out/roll20/<id>/`.

    Args:
        to: One target alone.
        rules: A house-rules file.
        roster: A file of the GM's own characters.
    """
    if to not in (None, *TARGETS):
        raise InputError(f"to: {not_among(str(to), TARGETS)}")
    game, out = load_game(game, rules), Path(out)
    characters = read_roster(game, Path(roster)) if roster else []
    output, places = Output(out), {}
    if to != "roll20":
        folder = places["foundry"] = out / "foundry" / game.id
        archive = places["foundry_zip"] = out / "foundry" / f"{game.id}.zip"
        files = foundry_system(game)
        output.add_folder(folder, files)
        output.add_zip(archive, zip_of(files))
    if to != "foundry":
        folder = places["roll20"] = out / "roll20" / game.id
        output.add_folder(folder, roll20_bundle(game, characters, record_in(folder)))
    output.write()
    return Export(game, **places)

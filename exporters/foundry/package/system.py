"""The files of a Foundry system: the client's, the packs, the author's own, and the manifest."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from exporters.coverage.files import coverage_files
from exporters.foundry.client import client_files
from exporters.foundry.package.assets import Portraits, custom_files
from exporters.foundry.package.changes import listed
from exporters.foundry.package.compendium import PACKAGE_FOLDER, compendium
from exporters.foundry.package.manifest import manifest
from exporters.foundry.package.packs import Pack
from exporters.foundry.package.publishing import Publication
from exporters.foundry.package.renames import data_version, read_renames
from exporters.foundry.package.self_test import self_test_data
from exporters.provenance import RECORD_FILE, Provenance, with_record
from exporters.rendering import json_text, render
from exporters.runtime import runtime
from hybor_core.engine.game import Game
from hybor_core.errors import HyborWarning
from hybor_core.locale import msg
from hybor_core.model import Plain

_SCRIPTS = ("shared", "migration", "self_test_table", "self_test_steps", "self_test", "party")


@dataclass(frozen=True)
class System:
    """A built system. `files` are keyed by their path in its folder, and include the export's record."""

    publication: Publication
    packs: list[Pack]
    files: dict[str, bytes]

    @property
    def record(self) -> Provenance:
        return Provenance.model_validate_json(self.files[RECORD_FILE])


def foundry_system(game: Game) -> dict[str, bytes]:
    """The files of a first export with no options."""
    return build_system(game, Publication(id=game.id), custom_files(game, None)).files


def build_system(game: Game, publication: Publication, custom: Mapping[str, bytes]) -> System:
    portraits = Portraits(game, publication.id, custom)
    packs = compendium(game, publication, portraits)
    if unused := listed(portraits.unused):
        message = msg("no character or item has the name of these pictures: {unused}", unused=unused)
        warnings.warn(message, HyborWarning, stacklevel=2)
    data = render(PACKAGE_FOLDER / "templates" / "package.js.j2", **package_data(game, publication, packs))
    scripts = [(PACKAGE_FOLDER / "scripts" / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS]
    files: dict[str, str | bytes] = {
        **client_files(game, publication.id, [data, runtime("self_test"), *scripts], PACKAGE_FOLDER),
        **coverage_files(game),
        **portraits.drawn,
        **custom,
        **{path: content for pack in packs for path, content in pack.files().items()},
        "system.json": json_text(manifest(game, publication, packs, custom)),
    }
    recorded = with_record(
        files, game, "foundry", options=publication.model_dump(), packs=[pack.path for pack in packs]
    )
    return System(publication, packs, recorded)


def package_data(game: Game, publication: Publication, packs: Sequence[Pack]) -> Plain:
    """What the package's scripts need to know about this export."""
    return {
        "dataVersion": data_version(game),
        "renames": read_renames(game),
        "history": [release.model_dump() for release in publication.history],
        "packSizes": {pack.name: len(pack.documents) for pack in packs},
        "selfTest": self_test_data(game, publication.id),
    }

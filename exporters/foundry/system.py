"""The files of a Foundry system."""

from exporters.foundry.client import client_files, manifest_entries
from exporters.provenance import with_record
from exporters.rendering import json_text
from hybor_core.engine.game import Game


def foundry_system(game: Game) -> dict[str, bytes]:
    manifest = {"id": game.id, "title": game.texts("en")["title"], "version": "1.0.0"}
    manifest_text = json_text(manifest | {"compatibility": {"minimum": "13"}} | manifest_entries(game, game.id))
    return with_record(client_files(game, game.id) | {"system.json": manifest_text}, game, "foundry")

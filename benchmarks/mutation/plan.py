"""Which faults a seed plants: so many in each kind of shipped file, for each game."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch

from benchmarks.mutation.faults import (
    Fault,
    command_faults,
    data_faults,
    macro_faults,
    markup_faults,
    script_faults,
    style_faults,
)
from exporters.foundry.package.leveldb import database_files
from exporters.foundry.package.leveldb_reader import read_database
from hybor_core.engine.game import Game
from hybor_core.files.vocabulary import user_fields
from simulator.verify.shipped import Shipped


@dataclass(frozen=True)
class Kind:
    """The text of the files that match `files`, between the patterns `start` and `end`. `check` is what reads it."""

    name: str
    count: int
    check: str
    files: str
    faults: Callable[..., Iterator[Fault]]
    start: str = r"\A"
    end: str = r"\Z"


_RULES, _SCHEMA, _GLUE = r"^const GAME = ", r"^  return \{$", r"^\}\)\(\);$"
KINDS = (
    Kind("Foundry rules", 14, "foundry", "system.js", script_faults, _RULES, _SCHEMA),
    Kind("Foundry data model", 8, "foundry", "system.js", script_faults, r"^    records: ", r"^    events: "),
    Kind("Foundry glue", 24, "foundry", "system.js", script_faults, _GLUE),
    Kind("Foundry templates", 8, "foundry", "templates/*.hbs", markup_faults),
    Kind("Foundry translations", 4, "foundry", "lang/*.json", data_faults),
    Kind("Foundry manifest", 3, "foundry", "system.json", data_faults),
    Kind("Foundry packs", 6, "foundry", "packs/[!m]*/CURRENT", data_faults),
    Kind("Foundry pack macros", 3, "foundry", "packs/macros*/CURRENT", command_faults),
    Kind("Foundry styles", 1, "foundry", "system.css", style_faults),
    Kind("Roll20 macros", 22, "macros", "macros/*.txt", macro_faults),
    Kind("Roll20 bulk import", 3, "macros", "macros-*.json", macro_faults),
    Kind(
        "Roll20 install page",
        3,
        "macros",
        "install-*.html",
        macro_faults,
        r"<textarea[^>]*self-test[^>]*>",
        "</textarea>",
    ),
    Kind("Sheet markup", 8, "sheet", "sheet/sheet.html", markup_faults, end="<rolltemplate"),
    Kind("Sheet roll template", 3, "sheet", "sheet/sheet.html", markup_faults, "<rolltemplate", "</rolltemplate>"),
    Kind("Sheet rules", 8, "sheet", "sheet/sheet.html", script_faults, _RULES, _SCHEMA),
    Kind("Sheet workers", 12, "sheet", "sheet/sheet.html", script_faults, _GLUE, "</script>"),
    Kind("Sheet translations", 2, "sheet", "sheet/translation*.json", data_faults),
    Kind("Mod rules", 10, "mod", "mod/*.js", script_faults, _RULES, _SCHEMA),
    Kind("Mod glue", 18, "mod", "mod/*.js", script_faults, _GLUE),
)


@dataclass(frozen=True)
class Planting:
    game: Game
    shipped: Shipped
    kind: Kind
    path: str
    fault: Fault

    def faulty(self) -> Shipped:
        text = self.fault.planted_in(_text_of(self.shipped, self.path))
        if not self.path.startswith("packs/"):
            return replace(self.shipped, files=self.shipped.files | {self.path: text.encode()})
        # A pack is written again with right checksums, so that only its contents can give the fault away.
        entries = {key: value.encode() for key, _, value in (line.partition("\t") for line in text.split("\n"))}
        folder = self.path.removesuffix("CURRENT")
        files = {folder + name: content for name, content in database_files(entries).items()}
        return replace(self.shipped, files=self.shipped.files | files)


def _text_of(shipped: Shipped, path: str) -> str:
    """A pack, named by its CURRENT file, reads as a line for each entry."""
    if not path.startswith("packs/"):
        return shipped.text(path)
    folder = path.removesuffix("CURRENT")
    files = {name.removeprefix(folder): content for name, content in shipped.files.items() if name.startswith(folder)}
    return "\n".join(f"{key}\t{value.decode()}" for key, value in read_database(files).items())


def plantings(game: Game, exports: list[Shipped], seed: str) -> Iterator[Planting]:
    fields = [name for name, spec in user_fields(game.fighter).items() if spec.kind.tag == "int"]
    for kind in KINDS:
        possible = {}
        for shipped in exports:
            for path in (path for path in shipped.files if fnmatch(path, kind.files)):
                text = _text_of(shipped, path)
                start = re.compile(kind.start, re.MULTILINE).search(text).end()
                end = re.compile(kind.end, re.MULTILINE).search(text, start).start()
                for fault in kind.faults(text, start, end, fields):
                    possible.setdefault(fault.line, Planting(game, shipped, kind, path, fault))
        if len(possible) < kind.count:
            raise SystemExit(f"{kind.name} of {game.id} offers {len(possible)} faults, fewer than {kind.count}")
        yield from sorted(possible.values(), key=lambda each: each.fault.rank(f"{seed} {game.id} {kind.name}"))[
            : kind.count
        ]

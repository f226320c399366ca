"""Faults planted in the generator. The Python rules never run it, so they can judge what it exports."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import exporters
from benchmarks.mutation.judging import CAUGHT, SURVIVED

_PACKAGE = Path(exporters.__file__).parent


@cache
def _sources() -> dict[Path, str]:
    paths = (path for path in _PACKAGE.rglob("*") if path.suffix in (".py", ".js", ".j2", ".hbs"))
    return {path.relative_to(_PACKAGE): path.read_text(encoding="utf-8") for path in paths}


@dataclass(frozen=True)
class GeneratorFault:
    """`old` becomes `new`, in whichever file of `exporters` has it, and `game` is exported."""

    game: str
    old: str
    new: str

    @property
    def key(self) -> str:
        return f"{self.game}, generator: [{self.old} -> {self.new}]".replace("\n", " ")

    @property
    def path(self) -> Path | None:
        """None unless exactly one file has the text."""
        paths = [path for path, text in _sources().items() if self.old in text]
        return paths[0] if len(paths) == 1 else None

    def outcome(self) -> str:
        """The faulty generator is also the one that verify could call, so it cannot serve as a second opinion."""
        with tempfile.TemporaryDirectory() as scratch:
            for package in ("hybor", "hybor_cli", "hybor_core", "exporters", "simulator"):
                shutil.copytree(_PACKAGE.with_name(package), Path(scratch, package))
            faulty = _sources()[self.path].replace(self.old, self.new)
            Path(scratch, "exporters", self.path).write_text(faulty, encoding="utf-8")
            environment = os.environ | {"PYTHONPATH": scratch, "HYBOR_CACHE": "off"}

            def hybor(*arguments: str) -> subprocess.CompletedProcess[str]:
                command = [sys.executable, "-P", "-m", "hybor_cli", *arguments]
                return subprocess.run(command, cwd=scratch, env=environment, capture_output=True, encoding="utf-8")

            only = ["--to", self.path.parts[0]] if self.path.parts[0] in ("foundry", "roll20") else []
            if (done := hybor("export", self.game, "--out", "out", *only)).returncode:
                return f"the export failed: {done.stderr.splitlines()[-1:]}"
            for options in (["--quick"], []):
                if (done := hybor("verify", "out", "--json", *options)).returncode:
                    return (
                        CAUGHT if '"differences"' in done.stdout else f"verify failed: {done.stderr.splitlines()[-1:]}"
                    )
            return SURVIVED


FAULTS = [
    GeneratorFault("hybor", '"at_least": (">=", 5)', '"at_least": (">", 5)'),
    GeneratorFault("rencontre", '"at_most": ("<=", 5)', '"at_most": ("<", 5)'),
    GeneratorFault("hybor", '"or": ("||", 2)', '"or": ("&&", 2)'),
    GeneratorFault("hybor", '"max": "Math.max"', '"max": "Math.min"'),
    GeneratorFault("rencontre", '"set_discard": "delete"', '"set_discard": "has"'),
    GeneratorFault("rencontre", 'else Expr("not", BOOL, (found,))', "else found"),
    GeneratorFault("rencontre", "value=0), bounds[-1]", "value=1), bounds[-1]"),
    GeneratorFault("hybor", "kept.slice(-this.keepHighest)", "kept.slice(0, this.keepHighest)"),
    GeneratorFault("hybor", 'plain ? "word.yes" : "word.no"', 'plain ? "word.no" : "word.yes"'),
    GeneratorFault("rencontre", "map.get(key) ?? fallback", "fallback"),
    GeneratorFault("hybor", "each + lift - (not bands.rising)", "each + lift - bands.rising"),
    GeneratorFault("hybor", "shown(setting.value)", "shown(setting.key)"),
    GeneratorFault("rencontre", 'f"startAction({literal(id)})"', '"startAction(null)"'),
    GeneratorFault("hybor", '" checked" if cell.default', '" checked" if not cell.default'),
    GeneratorFault("rencontre", 'Tracker.SUBTRACT: "&{tracker:-}"', 'Tracker.SUBTRACT: "&{tracker:+}"'),
    GeneratorFault("hybor", '"gm": action.gm,', '"gm": False,'),
    GeneratorFault("rencontre", "{status.id: status.marker for", "{status.id: status.icon for"),
    GeneratorFault("hybor", 'shortcut.action.id, "inputs": inputs}', 'shortcut.action.id, "inputs": {}}'),
    GeneratorFault("rencontre", "{{#if refusal}}disabled{{/if}}><span>", "><span>"),
    GeneratorFault("rencontre", "texts = game.texts(language)\n    entries", 'texts = game.texts("en")\n    entries'),
    GeneratorFault("hybor", '"actorLink": is_linked', '"actorLink": True'),
    GeneratorFault("hybor", '"NONE" if pack.gm_only else "OBSERVER"', '"OBSERVER"'),
]

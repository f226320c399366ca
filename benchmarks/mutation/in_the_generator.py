"""Faults planted in the compiler and the templates. The core never runs them, so it can judge what they export."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import exporters

# The game to export, the file under exporters/, and a change to it.
FAULTS = [
    ("hybor", "compiler/javascript.py", '"at_least": (">=", 5)', '"at_least": (">", 5)'),
    ("rencontre", "compiler/javascript.py", '"at_most": ("<=", 5)', '"at_most": ("<", 5)'),
    ("hybor", "compiler/javascript.py", '"or": ("||", 2)', '"or": ("&&", 2)'),
    ("hybor", "compiler/javascript.py", '"max": "Math.max"', '"max": "Math.min"'),
    ("rencontre", "compiler/javascript.py", '"set_discard": "delete"', '"set_discard": "has"'),
    ("rencontre", "compiler/expressions.py", 'else Expr("not", BOOL, (found,))', "else found"),
    ("rencontre", "compiler/statements.py", "value=0), bounds[-1]", "value=1), bounds[-1]"),
    ("hybor", "compiler/runtime/pool.js", "kept.slice(-this.keepHighest)", "kept.slice(0, this.keepHighest)"),
    ("hybor", "compiler/runtime/narration.js", '"word.yes" : "word.no"', '"word.no" : "word.yes"'),
    ("rencontre", "compiler/runtime/python.js", "map.get(key) ?? fallback", "fallback"),
    ("hybor", "roll20/chain.py", "each + lift - (not bands.rising)", "each + lift - bands.rising"),
    ("rencontre", "roll20/templates/install.html.j2", "row.values[start:start + abreast]", "row.values[:abreast]"),
    ("hybor", "foundry/package/templates/settings.html.j2", "shown(setting.value)", "shown(setting.key)"),
    ("rencontre", "foundry/package/compendium.py", 'f"startAction({literal(id)})"', '"startAction(null)"'),
    ("hybor", "roll20/sheet/templates/sheet.html.j2", '" checked" if cell.default', '" checked" if not cell.default'),
    ("rencontre", "roll20/sheet/workers.py", 'Tracker.SUBTRACT: "&{tracker:-}"', 'Tracker.SUBTRACT: "&{tracker:+}"'),
    ("hybor", "roll20/mod/wording.py", '"gm": action.gm,', '"gm": False,'),
    ("rencontre", "roll20/mod/files.py", "{status.id: status.marker for", "{status.id: status.icon for"),
    ("hybor", "foundry/layout.py", "in shortcut.inputs.items()}", "in {}.items()}"),
    ("rencontre", "foundry/templates/question.hbs", "{{#if refusal}}disabled{{/if}}><span>", "><span>"),
]


def export_with(fault: tuple[str, str, str, str], scratch: Path) -> Path:
    """Export a game with a faulty copy of `exporters`, and give the export's folder."""
    game, path, old, new = fault
    package = Path(exporters.__file__).parent
    copy = shutil.copytree(package, scratch / "exporters", ignore=shutil.ignore_patterns("__pycache__"))
    text = (copy / path).read_text(encoding="utf-8")
    if old not in text:
        raise SystemExit(f"exporters/{path} no longer has {old!r}: bring this fault up to date")
    (copy / path).write_text(text.replace(old, new), encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(scratch), str(package.parent)])}
    command = [sys.executable, "-P", "-m", "hybor_cli", "export", game, "--out", scratch / "out"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return scratch / "out"

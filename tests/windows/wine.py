"""A Windows Python under Wine, with the Windows wheels that Hybor needs. Nothing in it uses the network."""

import os
import re
import select
import shutil
import subprocess
import sys
import time
import tomllib
from contextlib import suppress

from tests.support import ROOT

_LONGEST_SECONDS, _LONGEST_SILENCE_SECONDS = 900, 180
# pip reads markers as Linux would, and so misses what only Windows or an editable install asks for.
_ALSO_NEEDED = ["colorama", "editables", "tzdata"]


def _run(*command, **options):
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, timeout=_LONGEST_SECONDS, **options)


def _as_windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def _without_escapes(shown):
    spaced = re.sub(r"\x1b\[\d*C", " ", shown.decode(errors="replace"))
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", spaced)


class Wine:
    def __init__(self, folder, version):
        missing = [tool for tool in ("wine", "wineserver", "micromamba") if not shutil.which(tool)]
        assert not missing, f"These tests need {', '.join(missing)} on the PATH."
        python, wheels, prefix = folder / "python", folder / "wheels", folder / "prefix"
        self.drive = prefix / "drive_c"
        self._environment = {
            "HOME": str(folder),
            "PATH": os.environ["PATH"],
            "LC_ALL": "C.UTF-8",
            "HYBOR_LANG": "fr",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            # No offer to download Mono and Gecko. Microsoft's C library, which comes with Python: numpy needs it.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b",
            "WINEPATH": f"{_as_windows_path(python)};{_as_windows_path(python / 'Library' / 'bin')}",
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": _as_windows_path(wheels),
        }
        _run("micromamba", "create", "-yq", "-p", python, "--platform=win-64", "-c", "conda-forge", f"python={version}")
        _download_wheels(wheels, version)
        _run("wine", "winecfg", "-v", "win10", env=self._environment)
        if not (self.drive / "windows/system32/bcryptprimitives.dll").exists():
            assert version == "3.11", "Later Pythons call CopyFile2, which this Wine lacks. Wine 10 has it."
            self._fill_the_gaps_of_wine_8(self.drive / "windows/system32")

    def _fill_the_gaps_of_wine_8(self, system):
        self.close()
        # Rust, and so pydantic, takes random bytes from this library.
        exports = system / "bcryptprimitives.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
        _run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", exports.with_suffix(".dll"), exports)
        # Its VirtualAlloc2 has no placeholders. Under another name V8 does not find it, and does without.
        library = system / "kernelbase.dll"
        renamed = library.read_bytes().replace(b"\0VirtualAlloc2\0", b"\0VirtualAlloc1\0")
        library.unlink()
        library.write_bytes(renamed.replace(b"Wine builtin DLL", b"Wine patched DLL"))
        self._environment["WINEDLLOVERRIDES"] += ";kernelbase=n,b"

    def cmd(self, folder, line, **variables):
        """The exit code and the output of a line of `cmd`, with no console."""
        done = subprocess.run(
            ["wine", "cmd", "/c", *line.split()],
            cwd=folder,
            env=self._environment | variables,
            input=b"\n",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_LONGEST_SECONDS,
            check=False,
        )
        return done.returncode, done.stdout.decode("cp1252", "replace")

    def console(self, folder, line, dialogue=()):
        """The same in a console. `dialogue` pairs a word to wait for with what to type then."""
        ours, theirs = os.openpty()
        command = ["setsid", "--ctty", "--wait", "wine", "cmd", "/c", *line.split()]
        subprocess.run(["stty", "cols", "200", "rows", "50"], stdin=theirs, check=True)
        shown, read_to, left = b"", 0, list(dialogue)
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        with subprocess.Popen(command, cwd=folder, env=self._environment, **streams) as process:
            os.close(theirs)
            with suppress(OSError):  # The console has closed.
                while select.select([ours], [], [], _LONGEST_SILENCE_SECONDS)[0]:
                    shown += os.read(ours, 65_536)
                    new = _without_escapes(shown[read_to:])
                    # Wine can lose what is typed before the prompt is there.
                    if left and left[0][0] in new and new.rstrip().endswith(":"):
                        time.sleep(0.5)
                        read_to = len(shown)
                        os.write(ours, f"{left.pop(0)[1]}\r".encode())
                self.close()
            os.close(ours)
        return process.returncode, _without_escapes(shown)

    def close(self):
        """Ends the processes of this prefix alone."""
        subprocess.run(["wineserver", "--kill"], env=self._environment, check=False)
        _run("wineserver", "--wait", env=self._environment)


def _download_wheels(folder, version):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project = settings["project"]
    needed = [
        *settings["build-system"]["requires"],
        *project["dependencies"],
        *project["optional-dependencies"]["test"],
    ]
    for_windows = ["--platform=win_amd64", f"--python-version={version}", "--only-binary=:all:"]
    _run(sys.executable, "-m", "pip", "download", "-q", "-d", folder, *for_windows, *needed, *_ALSO_NEEDED)

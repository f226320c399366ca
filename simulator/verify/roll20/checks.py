"""The checks of a Roll20 export."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from exporters.roll20.macros import Macro, macros_of
from exporters.roll20.paths import bulk_path, install_path, macro_path
from hybor_core.engine.game import Game
from hybor_core.language import LANGUAGES, Language, tr
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.roll20.cards import MismatchError, require
from simulator.verify.roll20.install_page import InstallPage
from simulator.verify.roll20.roll_check import RollCheck
from simulator.verify.roll20.self_test import Answers, check_self_test, require_formulas_of
from simulator.verify.roll20_mod.checks import check_mod
from simulator.verify.roll20_sheet.checks import check_sheet
from simulator.verify.shipped import Shipped

_PRO_CHECKS: dict[str, Callable[[Shipped, Game, Findings], None]] = {"sheet": check_sheet, "mod": check_mod}


def check_roll20(shipped: Shipped, game: Game, findings: Findings) -> None:
    check_macros(shipped, game, findings)
    for part, check in _PRO_CHECKS.items():
        with _reported(findings, part, part):
            check(shipped, game, findings)


def check_macros(shipped: Shipped, game: Game, findings: Findings) -> None:
    """Each macro as its file, the install page and the bulk file give it, then the rest of the page."""
    with game.in_force():
        checks: dict[str, RollCheck] = {}
        for language in LANGUAGES:
            _Language(shipped, game, findings, language, checks).check()


@contextmanager
def _reported(findings: Findings, part: str, subject: str) -> Iterator[None]:
    try:
        yield
    except MismatchError as error:
        findings.differences.append(Difference(part, subject, str(error), error.expected, error.got))
    except BrokenError as error:
        findings.differences.append(Difference(part, subject, str(error)))


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


class _Language:
    """The exporter tells only which macros there are and their names. What they must do comes from the core."""

    def __init__(
        self, shipped: Shipped, game: Game, findings: Findings, language: Language, checks: dict[str, RollCheck]
    ) -> None:
        self.shipped, self.game, self.findings, self.language, self.checks = shipped, game, findings, language, checks
        self.macros = macros_of(game, language)
        self.texts: dict[str, dict[str, str]] = {macro.id: {} for macro in self.macros}
        """For each macro, each different text that is shipped for it, with the first file that has it."""

    def check(self) -> None:
        page_path, page = install_path(self.language), None
        for macro in self.macros:
            with _reported(self.findings, "macros", macro.roll or macro.id):
                path = macro_path(self.language, macro.id)
                self._found(macro, self.shipped.text(path), path)
        with _reported(self.findings, "macros", bulk_path(self.language)):
            self._read_bulk_file()
        with _reported(self.findings, "macros", page_path):
            self._read_page(page := InstallPage(self.shipped, self.game, self.language))
        answers = None
        for macro in self.macros:
            for text, path in self.texts[macro.id].items():
                if macro.roll:
                    self._check_roll(macro, macro.roll, text, path)
                else:
                    answers = self._check_self_test(macro, text, path)
        if page:
            with _reported(self.findings, "macros", page_path):
                page.check({name for check in self.checks.values() for name in check.names_read}, answers)
                self._check_pro_copies(page)
                self.findings.count("install page", self.language)

    def _found(self, macro: Macro, text: str, path: str) -> None:
        self.texts[macro.id].setdefault(_plain(text), path)

    def _read_bulk_file(self) -> None:
        bulk: Any = self.shipped.json(path := bulk_path(self.language))
        try:
            require("schema_version", 2, bulk["schema_version"])
            entries = {entry["attributes"]["name"]: entry["attributes"] for entry in bulk["macros"]}
            names = sorted(entry["attributes"]["name"] for entry in bulk["macros"])
            require(tr("the macros", "les macros"), sorted(macro.name for macro in self.macros), names)
            for macro in self.macros:
                entry = entries[macro.name]
                require(f"{macro.name}, istokenaction", bool(macro.roll and not macro.by_hand), entry["istokenaction"])
                require(f"{macro.name}, visibleto", "all" if macro.roll else "", entry["visibleto"])
                self._found(macro, entry["action"], path)
        except (KeyError, TypeError, AttributeError):
            raise BrokenError(tr("it is not a list of macros", "ce n’est pas une liste de macros")) from None

    def _read_page(self, page: InstallPage) -> None:
        for macro in self.macros:
            path = macro_path(self.language, macro.id)
            require(tr("a macro to copy", "une macro à copier"), path, path if path in page.copies else None)
            self._found(macro, page.copies[path], install_path(self.language))
            if macro.roll:
                require(tr("a macro’s name", "le nom d’une macro"), macro.name, page.names.get(path))

    def _check_roll(self, macro: Macro, id: str, text: str, path: str) -> None:
        if id not in self.checks:
            self.checks[id] = RollCheck(self.game, self.game.rolls[id])
        check = self.checks[id]
        # Even a quick run looks closely at a macro that is not as we would write it.
        cases = check.few_cases if self.findings.quick and text == macro.body else check.all_cases
        if not cases:
            what = tr("the rules fail in every case tried", "les règles échouent dans tous les cas essayés")
            self.findings.differences.append(Difference("macros", id, what))
        elif not (difference := check.check(text, self.language, macro.by_hand, cases)):
            self.findings.count("macros", id, sum(len(case.results) for case in cases))
        elif not any((each.part, each.subject) == ("macros", id) for each in self.findings.differences):
            self.findings.differences.append(replace(difference, what=f"{path}: {difference.what}"))

    def _check_self_test(self, macro: Macro, text: str, path: str) -> Answers | None:
        rolls = [self.game.rolls[each.roll] for each in self.macros if each.roll and not each.by_hand]
        with _reported(self.findings, "macros", f"self-test ({path})"):
            answers = check_self_test(self.game, rolls, self.language, text)
            require_formulas_of(macro.body, text)
            self.findings.count("macros", "self-test", sum(len(rows) for _, rows in answers))
            return answers
        return None

    def _check_pro_copies(self, page: InstallPage) -> None:
        """The page holds copies of the sheet and the Mod. One that is not its file's very text is run as well."""
        for part, check in _PRO_CHECKS.items():
            copies = {path: text for path, text in page.copies.items() if path.startswith(f"{part}/")}
            require(tr(f"the files of {part}/", f"les fichiers de {part}/"), True, bool(copies))
            files = {
                path: text.encode() for path, text in copies.items() if _plain(text) != _plain(self.shipped.text(path))
            }
            if files:
                apart = Findings(self.findings.quick)
                check(replace(self.shipped, files=self.shipped.files | files), self.game, apart)
                where = install_path(self.language)
                self.findings.differences += [replace(each, what=f"{where}: {each.what}") for each in apart.differences]

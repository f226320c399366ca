"""Verifying an export."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from exporters.provenance import TARGETS
from hybor_core.engine.game import Game
from hybor_core.files.loading import load_game
from hybor_core.locale import msg
from simulator.platforms.errors import BrokenError
from simulator.verify.branches.unreached import Unreached
from simulator.verify.coverage import check_coverage
from simulator.verify.findings import Difference, Findings, reported
from simulator.verify.game_source import GameSource, game_to_compare
from simulator.verify.parts import PARTS_OF, RULES, USED_PARTS, CheckGroup, check_part
from simulator.verify.shipped import Shipped, find_exports, read_shipped
from simulator.verify.worker import Worker


@dataclass(frozen=True)
class NotReached:
    """A check that tried nothing, with the reason."""

    place: str
    part: str
    subject: str
    reason: str


@dataclass(frozen=True)
class Verification:
    """What a verification found.

    Args:
        covered: How many cases agreed: by place, then by kind of file, then by action, roll or check.
        notes: What was not checked in full.
        not_reached: The checks that tried nothing.
        refusals: As `covered`, for the cases in which both sides refused the action. `covered` leaves them out.
        unreached: The lines and branches of the rules that no compared case ran.
        excused: Those that cannot run under the export's house rules, or that their author has marked.
        strict: Whether anything `unreached` or `not_automated` makes it fail.
        not_automated: The lines of the rules that only the simulator carries out, and the triggers that nothing fires.
    """

    differences: tuple[Difference, ...]
    covered: dict[str, dict[str, dict[str, int]]]
    notes: tuple[str, ...] = ()
    not_reached: tuple[NotReached, ...] = ()
    refusals: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)
    unreached: tuple[Unreached, ...] = ()
    excused: tuple[Unreached, ...] = ()
    strict: bool = False
    not_automated: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.differences and not (self.strict and (self.unreached or self.not_automated))

    def as_json(self) -> dict[str, Any]:
        lists = {name: list(value) for name, value in asdict(self).items() if isinstance(value, tuple)}
        return {"ok": self.ok} | asdict(self) | lists


def verify(
    path: str | Path,
    *,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
    quick: bool = False,
    strict: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Verification:
    """Run the files at `path` in our stand-ins, and compare what they do with the rules.

    Args:
        game: The game to compare with, where it is not the built-in one that the export records.
        rules: A house-rules file to compare with, in place of the rules that the export records.
        quick: Try a small sample of each check, rather than every roll.
        strict: Also fail if a line or a branch of the rules stays unreached, or is not automated.
        progress: Called several times a second, with the groups of checks done and their number. If it raises,
            the checks stop.
    """
    given = None if game is None else load_game(game)
    results: dict[Path, Findings] = {}
    jobs: list[tuple[Shipped, Game]] = []
    for place in find_exports(Path(path)):
        findings = results[place] = Findings(quick)
        try:
            shipped = read_shipped(place)
            if not _repeats_one_of([each for each, _ in jobs], shipped, findings):
                findings.notes += _of_its_age(shipped)
                compared = game_to_compare(shipped, given, rules, findings)
                jobs += [] if _lacks_files(shipped, findings) else [(shipped, compared)]
        except BrokenError as error:
            findings.differences.append(Difference("export", place.name, str(error)))

    for (shipped, compared), found in zip(jobs, _in_two_workers(jobs, quick, progress), strict=True):
        findings = results[shipped.place]
        findings.merge(found)
        if release := shipped.record.older_release:
            findings.differences[:] = [_since(release, each, shipped) for each in findings.differences]
        if all(each.part == RULES for each in found.differences) and not shipped.record.has_an_older_game:
            with reported(findings, "coverage", shipped.place.name):
                check_coverage(shipped, compared, findings)
    notes = [*(note for found in results.values() for note in found.notes), *_caveats(Path(path), [*results], quick)]
    never_run = {line: None for found in results.values() for line, has_run in found.lines.items() if not has_run}
    missed = sorted(never_run, key=lambda each: (each.file, each.line, each.never != "run"))
    return Verification(
        tuple(replace(each, place=str(place)) for place, found in results.items() for each in found.differences),
        {str(place): found.covered for place, found in results.items() if found.covered},
        tuple(dict.fromkeys(notes)),
        tuple(
            NotReached(str(place), part, subject, reason)
            for place, found in results.items()
            for part, reasons in found.reasons.items()
            for subject, reason in reasons.items()
        ),
        {str(place): found.refusals for place, found in results.items() if found.refusals},
        tuple(each for each in missed if not each.excuse),
        tuple(each for each in missed if each.excuse),
        strict,
        tuple(dict.fromkeys(line for found in results.values() for line in found.not_automated)),
    )


def _of_its_age(shipped: Shipped) -> Iterator[str]:
    if release := shipped.record.older_release:
        yield msg(
            "An older Hybor ({release}) made {place}. To update it, export again to the same folder, then install it.",
            release=release,
            place=shipped.place,
        )
    if shipped.record.has_an_older_game:
        yield msg("Only its rules were compared with today’s game, and not its sheets, menus, characters or pages.")


def _since(release: str, difference: Difference, shipped: Shipped) -> Difference:
    """Where nobody edited the files, their age is the likely cause of a difference."""
    record = shipped.record
    if difference.part == RULES or not all(shipped.is_as_exported(x) or record.in_a_pack(x) for x in record.files):
        return difference
    hint = msg("This is as an older Hybor ({release}) exported it: export again.", release=release)
    return replace(difference, what=f"{difference.what}\n  {hint}")


def _repeats_one_of(earlier: list[Shipped], shipped: Shipped, findings: Findings) -> bool:
    """A zip that holds its folder's very bytes is not run again. A note says so, or says that the two differ."""
    place = shipped.place
    if same := next((each.place for each in earlier if each.files == shipped.files), None):
        findings.note(msg("{place} holds the same bytes as {same}.", place=place, same=same))
    elif folder := next((each.place for each in earlier if f"{each.place}.zip" == str(place)), None):
        findings.note(
            msg(
                "{place} does not hold the same files as {folder}. Each was checked by itself.",
                place=place,
                folder=folder,
            )
        )
    return same is not None


def _caveats(path: Path, places: list[Path], quick: bool) -> Iterator[str]:
    """What a pass might be taken to cover, and does not."""
    absent = [target for target in TARGETS if all(place.parent != path / target for place in places)]
    if len(absent) < len(TARGETS):
        for folder in (path / target for target in absent):
            yield msg("{folder} has no export, so it was not checked.", folder=folder)
    if quick:
        yield msg("A quick run tries a small sample only.")


def _lacks_files(shipped: Shipped, findings: Findings) -> bool:
    record = shipped.record
    missing = [path for path in record.files if path not in shipped.files and not record.in_a_pack(path)]
    findings.differences += [Difference(record.target, path, msg("{path} is missing", path=path)) for path in missing]
    return bool(missing)


def _in_two_workers(
    jobs: list[tuple[Shipped, Game]], quick: bool, progress: Callable[[int, int], None] | None
) -> list[Findings]:
    """The findings of each job.

    One worker checks every roll, so that the rules' cases are worked out once. The other takes the parts in use, one
    by one, and is joined by the first when that is free.
    """
    workers, sources = [Worker(), Worker()], [GameSource.of(game) for _, game in jobs]
    parts_of = [PARTS_OF[shipped.record.target] for shipped, _ in jobs]
    usable = [at for at, (shipped, _) in enumerate(jobs) if not shipped.record.has_an_older_game]
    waiting = deque((at, part) for part in USED_PARTS for at in usable if part in parts_of[at])
    on_every_roll: dict[int, Findings] = {}
    in_use: dict[tuple[int, str], Findings] = {}
    total = len(jobs) + len(waiting)

    def check_share(share: int) -> None:
        with workers[share] as worker:
            for at, (shipped, _) in enumerate(jobs if share == 0 else ()):
                # The rules themselves are checked once, with the first export of their game.
                parts = (*parts_of[at], RULES) if sources.index(sources[at]) == at else parts_of[at]
                on_every_roll[at] = check_in(worker, parts, "every roll", shipped, sources[at], quick)
            for at, part in _taken_from(waiting):
                in_use[at, part] = check_in(worker, [part], "in use", jobs[at][0], sources[at], quick)

    with ThreadPoolExecutor() as pool:
        try:
            running = {pool.submit(copy_context().run, check_share, share) for share in range(len(workers))}
            while running:
                # On Windows, Ctrl-C does not break a wait that has no timeout.
                done, running = wait(running, timeout=0.1)
                for each in done:
                    each.result()
                if progress:
                    progress(len(on_every_roll) + len(in_use), total)
        finally:
            for worker in workers:
                worker.cancel()
    return [
        _joined(on_every_roll[at], [in_use[at, part] for part in parts if (at, part) in in_use])
        for at, parts in enumerate(parts_of)
    ]


def _taken_from(waiting: deque[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Two threads may take from one queue."""
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


def _joined(on_every_roll: Findings, parts_in_use: list[Findings]) -> Findings:
    in_use = Findings(on_every_roll.quick)
    for each in parts_in_use:
        in_use.merge(each)
    # A fault in a part's rules shows in its buttons too, which would only echo it, unless they alone give a duel.
    faulty = {each.part: each for each in on_every_roll.differences}
    in_use.differences = [
        each
        for each in in_use.differences
        if each.part not in faulty or (each.scenario and not faulty[each.part].scenario)
    ]
    in_use.merge(on_every_roll)
    # One fault can trip several checks. Those that name a rule say most about it.
    in_use.differences.sort(key=lambda difference: not difference.rules)
    return in_use


def check_in(
    worker: Worker, parts: Sequence[str], group: CheckGroup, shipped: Shipped, source: GameSource, quick: bool
) -> Findings:
    try:
        return worker.call(_check, parts, group, shipped, source, quick)
    except BrokenError as error:
        return Findings(quick, [Difference(shipped.record.target, shipped.place.name, str(error))])


def _check(parts: Sequence[str], group: CheckGroup, shipped: Shipped, source: GameSource, quick: bool) -> Findings:
    """Run one group of checks on these parts. It runs in the worker."""
    findings = Findings(quick)
    for part in parts:
        check_part(part, shipped, source.load(), findings, [group])
        if not quick:
            # A part's examples refer to one another, and would stay while the next part makes its own.
            gc.collect()
    return findings

"""What `simulate` and the lab's questions share: their options, the progress bar, Ctrl-C, and the outputs."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import wraps
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

import hybor
from hybor import display
from hybor.display import msg
from hybor_cli.options import AgentsOption, GameOption, JsonOption, RulesOption, SeedOption, print_json

if TYPE_CHECKING:
    from rich.progress import Progress

ResultT = TypeVar("ResultT", bound="display.Result")
INTERRUPTED = 130
_QUIET_SECONDS = 1.0
SideOption = Annotated[
    str | None, typer.Option("--side", metavar="NAME", help="Whose wins to follow. By default, the player characters’.")
]


@dataclass(frozen=True, kw_only=True)
class Lab:
    """The options that every such command takes."""

    fights: Annotated[int | None, typer.Option("-n", "--fights", help="How many fights to play, for each variant.")] = (
        None
    )
    precision: Annotated[
        str | None,
        typer.Option("--precision", metavar="SHARE", help="Play until every share is known this closely, as in 0.5%."),
    ] = None
    seed: SeedOption = None
    workers: Annotated[int, typer.Option("--workers", help="How many cores to use. The output is the same.")] = 1
    as_json: JsonOption = False
    html: Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Also write a page with charts.")] = None
    csv: Annotated[Path | None, typer.Option("--csv", metavar="FILE", help="Also write a spreadsheet.")] = None
    game: GameOption = None
    rules: RulesOption = None
    agents: AgentsOption = None

    def answer(self, ask: Callable[[dict[str, Any]], ResultT], duel_command: str | None = None) -> ResultT:
        """Ask the library, then print and write what it found. After Ctrl-C, that is what it had found so far."""

        if self.html or self.csv:
            display.check_destinations(html=self.html, csv=self.csv)
        options: dict[str, Any] = {"seed": self.seed, "workers": self.workers, "game": self.game, "rules": self.rules}
        options |= {"agents": self.agents, "precision": share_in(self.precision, "--precision")}
        interrupted = False
        try:
            with progress_bar(_fights, is_planned=True) as options["progress"]:
                result = ask(options)
        except hybor.Interrupted as interruption:
            result, interrupted = interruption.measured, True
        if self.as_json:
            print_json(result.as_json())
        else:
            display.print_result(result, duel_command=duel_command)
        if self.html or self.csv:
            hybor.save_report(result, html=self.html, csv=self.csv, duel_command=duel_command)
        for path in filter(None, (self.html, self.csv)):
            typer.echo(msg("Written: {path}", path=path), err=self.as_json)
        if interrupted:
            raise typer.Exit(INTERRUPTED)
        return result


def with_lab_options(command: Callable[..., None]) -> Callable[..., None]:
    """Offer `Lab`'s fields as options, in place of the command's parameter `lab`."""
    shared = inspect.signature(Lab).parameters

    @wraps(command)
    def gathered(**given: Any) -> None:
        lab = Lab(**{name: given.pop(name) for name in shared if name in given})
        command(lab=lab, **given)

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "lab"]
    gathered.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    gathered.__annotations__ = {each.name: each.annotation for each in (*own, *shared.values())}
    return gathered


def share_in(text: str | None, option: str) -> float | None:
    """The share in a text such as `20%` or `0.2`, with a point or a comma."""
    if text is None:
        return None
    number = text.strip().removesuffix("%").replace(",", ".")
    with suppress(InvalidOperation):
        if 0 <= (share := Decimal(number) / (100 if "%" in text else 1)) <= 1:
            return float(share)
    raise hybor.InputError(
        msg("{option}: “{text}” is not a share. Write it as in 20% or 0.2.", option=option, text=text)
    )


def assignments(texts: list[str], option: str, example: str) -> dict[str, str]:
    """Each `NAME=VALUE`, by its name."""
    found = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.rpartition("="))
        if not name or not value or name in found:
            cause = msg("give each name once, as in {example}", example=example)
            raise hybor.InputError(f"{option} {text}: {cause}")
        found[name] = value
    return found


def _fights(played: int, planned: int) -> str:
    return msg("{count} fights", count=display.whole(played))


@contextmanager
def progress_bar(
    describe: Callable[[int, int], str], *, is_planned: bool
) -> Iterator[Callable[[int, int], None] | None]:
    """A progress bar, shown on a terminal alone, and only once a run proves long.

    Args:
        is_planned: Whether the run goes on to its total, and can report on the way. Otherwise the total is a limit.
    """
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    started, bars = monotonic(), list["Progress"]()

    def show(done: int, total: int) -> None:
        if monotonic() - started > _QUIET_SECONDS:
            bars[:] = bars or [_new_bar(is_planned, started)]
            bars[0].update(bars[0].task_ids[0], completed=done, total=total, description=describe(done, total))
            bars[0].start()

    try:
        yield show
    finally:
        for bar in bars:
            bar.live.stop()


def _new_bar(is_planned: bool, started: float) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
    from rich.progress import TimeElapsedColumn as Elapsed
    from rich.progress import TimeRemainingColumn as Remaining

    stop = TextColumn(msg("Ctrl-C stops, and reports") if is_planned else msg("Ctrl-C stops"), style="dim")
    figures = (BarColumn(), TaskProgressColumn(), Remaining()) if is_planned else (Elapsed(),)
    columns = (TextColumn("{task.description}"), *figures, stop)
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("")
    bar.tasks[0].start_time = started
    return bar

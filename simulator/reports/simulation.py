"""The report of `simulate`."""

from collections.abc import Iterator

from hybor_core.engine.game import Game
from hybor_core.engine.rulebook import rule_ids
from hybor_core.engine.texts import PLACEHOLDER
from hybor_core.locale import msg
from simulator.reports import wording
from simulator.reports.document import Bars, Cell, Chart, CommandLines, DataTable, Figure, Histogram, Report, Unit
from simulator.reports.numbers import in_words, interval_of
from simulator.reports.wording import labelled
from simulator.sampling import intervals
from simulator.sampling.simulation import Simulation

_MOST_CHARTED_FIGHTERS = 24


def simulation_report(simulation: Simulation, duel_command: str | None = None) -> Report:
    """A simulation's report. `duel_command` plays this scenario once, and gets a seed and a fight added to it."""
    scenario, results, fighters = simulation.scenario, results_table(simulation), _fighters_table(simulation)
    duel_command = duel_command or f'hybor duel "{scenario.source}"'
    shares = wording.series_of([simulation])
    parts: list[DataTable | Chart | CommandLines] = [
        Bars(msg("Who wins"), list(shares), {"": [each[0] for each in shares.values()]}),
        results,
        fighters,
        *_risks_chart(simulation),
        Histogram(msg("Length of a fight"), wording.rounds_word(simulation), simulation.lengths),
        _rules_table(simulation, every=False),
        CommandLines(msg("Fights to replay"), dict(_replays(simulation, duel_command))),
    ]
    facts = wording.facts_of([simulation], simulation.interrupted, scenario)
    title, sheet = wording.title_of(msg("Simulation"), scenario), _sheet(simulation, results, fighters)
    return Report(title, list(_findings(simulation)), facts, parts, sheet, simulation.seed)


def results_table(simulation: Simulation) -> DataTable:
    shares = wording.shares_of(simulation, draw=False, hero_falls=False) | {
        msg("Draw, with everyone out"): simulation.all_out,
        msg("Draw, unfinished"): simulation.unfinished,
        wording.hero_falls_label(): simulation.hero_falls,
    }
    rows: list[list[Cell]] = [[label, Figure(share)] for label, share in shares.items() if share]
    rows.append([wording.rounds_label(simulation), Figure(simulation.rounds, Unit.NUMBER)])
    return DataTable(msg("Results"), [msg("Figure"), msg("Value")], rows)


def _findings(simulation: Simulation) -> Iterator[str]:
    (side, best), (_, second), *_ = sorted(simulation.wins.items(), key=lambda entry: -entry[1].value)
    share = in_words(Figure(best))
    if best.low > second.high:
        yield msg("Favourite: {side}, with {share} of the fights.", side=side, share=share)
    else:
        yield msg("These fights show no clear favourite.")
    if simulation.hero_falls:
        risk = in_words(Figure(simulation.hero_falls))
        yield msg("A hero falls in {risk} of the fights.", risk=risk)
    if simulation.tally.unfinished:
        share, most = in_words(Figure(simulation.unfinished)), simulation.scenario.max_rounds
        yield msg("{share} of the fights are unfinished at max_rounds = {most}.", share=share, most=most)


def _risk_labels(simulation: Simulation) -> list[str]:
    texts = simulation.scenario.game.texts()
    return [texts["label.out"], *(texts[f"risk.{id}"] for id in simulation.tally.risks)]


def _fighters_table(simulation: Simulation) -> DataTable:
    fates = simulation.fighters
    sides = any(fate.side != name for name, fate in fates.items())
    health = any(fate.health_left for fate in fates.values())
    rows: list[list[Cell]] = [
        [
            name,
            *([fate.side] if sides else []),
            *map(Figure, (fate.out, *fate.risks.values())),
            *([Figure(fate.health_left, Unit.NUMBER)] if fate.health_left else []),
        ]
        for name, fate in fates.items()
    ]
    columns = [
        msg("Fighter"),
        *([msg("Side")] if sides else []),
        *_risk_labels(simulation),
        *([msg("Health left")] if health else []),
    ]
    return DataTable(msg("Fighters"), columns, rows)


def _risks_chart(simulation: Simulation) -> Iterator[Bars]:
    fates = simulation.fighters
    if len(fates) > _MOST_CHARTED_FIGHTERS:
        fates = {name: fate for name, fate in fates.items() if fate.player}
    if 0 < len(fates) <= _MOST_CHARTED_FIGHTERS:
        columns = zip(*((fate.out, *fate.risks.values()) for fate in fates.values()), strict=True)
        series = dict(zip(_risk_labels(simulation), columns, strict=True))
        yield Bars(msg("What each fighter risks"), list(fates), series)


def _rules_table(simulation: Simulation, *, every: bool) -> DataTable:
    """The events, in the rulebook's order. Unless `every` event is wanted, a note names the rules that never fired."""
    game, events = simulation.scenario.game, simulation.events
    order = {id: at for at, id in enumerate(rule_ids(game))}
    listed = sorted(
        events, key=lambda id: [order.get(rule, len(order)) for rule in game.events[id].rules] or [len(order)]
    )
    seen = [id for id in listed if events[id].value and id != "round_begins"]
    rows: list[list[Cell]] = [
        [_rules_of(game, id), event_in_words(game, id), Figure(events[id], Unit.NUMBER)]
        for id in (listed if every else seen)
    ]
    note = ""
    if unseen := [id for id in listed if not events[id].value]:
        fired = {rule for id in seen for rule in game.events[id].rules}
        silent = dict.fromkeys(rule for id in unseen for rule in game.events[id].rules if rule not in fired)
        bound = interval_of(Figure(intervals.share(0, simulation.fights)))
        note = msg("No other event was seen (each: {bound} of fights).", bound=bound)
        if silent:
            note += " " + labelled(msg("Rules with no event seen"), ", ".join(silent) + ".")
    columns = [msg("Rule"), msg("Event"), msg("Times a fight")]
    return DataTable(msg("How often each rule fired"), columns, rows, note)


def _rules_of(game: Game, event: str) -> str:
    rules = game.events[event].rules
    return f"{', '.join(rules)} {game.texts().get(f'rule.{rules[0]}.title')}".strip() if rules else ""


def event_in_words(game: Game, event: str) -> str:
    """An event's sentence, with X and Y for fighters, and a blank for anything else."""
    fighters = (each.name for each in game.events[event].values if each.kind.is_reference)
    letters = dict(zip(fighters, "XYZ", strict=False))
    return PLACEHOLDER.sub(lambda found: letters.get(found[1], "…"), game.texts()[f"event.{event}"]).rstrip(".")


def _replays(simulation: Simulation, duel_command: str) -> Iterator[tuple[str, str]]:
    lengths = {msg("Shortest"): simulation.shortest, msg("Longest"): simulation.longest}
    fights = {
        f"{label} ({labelled(wording.rounds_word(simulation).lower(), notable.rounds)})": notable.fight
        for label, notable in lengths.items()
    }
    if upset := simulation.upset:
        fights[msg("An upset, won by {upset}", upset=upset[0])] = upset[1]
    return ((label, f"{duel_command} --seed {simulation.seed} --fight {fight}") for label, fight in fights.items())


def _sheet(simulation: Simulation, results: DataTable, fighters: DataTable) -> DataTable:
    """The CSV's table, with a row for each figure so that a spreadsheet can filter them."""
    rules, length = _rules_table(simulation, every=True), msg("Length")
    rows: list[list[Cell]] = [[results.title, "", *row] for row in results.rows]
    for row in fighters.rows:
        figures = zip(fighters.columns, row, strict=True)
        rows += [[fighters.title, row[0], column, cell] for column, cell in figures if isinstance(cell, Figure)]
    rows += [
        [length, rounds, wording.rounds_word(simulation), Figure(share)] for rounds, share in simulation.lengths.items()
    ]
    rows += [[rules.columns[-1], *row] for row in rules.rows]
    columns = [msg("Section"), msg("Subject"), *results.columns, wording.fights_label()]
    return DataTable("", columns, [[*row, simulation.fights] for row in rows])

"""A game's rules with their probes: what each can call, and the statements and branches that cases should reach."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from hybor_core.engine.parameters import Rule
from simulator.verify.branches.recorder import CoverageGoal, Recorder
from simulator.verify.branches.rewriting import RECORDER, ProbedRule
from simulator.verify.entry_points import EntryPoint


class ProbedRules:
    """Probes each function the first time that it is asked for. Needs the game in force."""

    def __init__(self) -> None:
        self.recorder = Recorder()
        self.rules: dict[Rule, ProbedRule] = {}

    def called_by(self, rules: Iterable[Rule], *, excused_too: bool = True) -> list[ProbedRule]:
        """These functions, and all that they call."""
        found = list(dict.fromkeys(rules))
        for rule in found:
            if rule not in self.rules:
                self.rules[rule] = ProbedRule(rule, self.recorder)
            calls = self.rules[rule].calls.items()
            found += [each for each, excuse in calls if each not in found and (excused_too or not excuse)]
        return [self.rules[rule] for rule in found]

    def goals(self, entries: Iterable[EntryPoint]) -> Iterator[CoverageGoal]:
        """The goals in the game's own functions. A function that only excused code calls has its caller's excuse."""
        roots = [rule for entry in entries for rule in entry.rules]
        excuses = {each.function: "" for each in self.called_by(roots, excused_too=False)}
        for rule in self.called_by(roots):
            excuse = excuses[rule.function]
            for callee, own in rule.calls.items():
                excuses.setdefault(callee, excuse or own)
            if is_the_games(rule.function):
                yield from (replace(goal, excuse=goal.excuse or excuse) for goal in rule.goals)

    @contextmanager
    def recording(self) -> Iterator[Recorder]:
        """Inside the block, the game's functions are the probed ones, for every thread of this process."""
        originals = {rule: rule.__code__ for rule in self.rules if is_the_games(rule)}
        try:
            for rule in originals:
                rule.__globals__[RECORDER] = self.recorder
                rule.__code__ = self.rules[rule].code
            yield self.recorder
        finally:
            for rule, code in originals.items():
                rule.__code__ = code
                rule.__globals__.pop(RECORDER, None)


def is_the_games(rule: Rule) -> bool:
    return not rule.__module__.startswith("hybor_core.engine.")

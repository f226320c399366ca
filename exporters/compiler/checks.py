"""What keeps a rule to one meaning everywhere: some code is refused, and some values are checked as it runs.

VTTs, the memo and exact odds store the world between two actions as a tree of plain values. So a list or a record
must not be in two places of it, or be a trait's or a constant's too, if any rule changes it there or asks which it is.
"""

from collections.abc import Iterable, Sequence
from typing import NoReturn

from exporters.compiler.effects import Effects, Sharing
from exporters.compiler.growth import inexact_sites
from exporters.compiler.origins import SCENE, Fresh, Lasting, Lock
from exporters.compiler.program import Program
from exporters.compiler.reach import Analysis
from exporters.compiler.roots import answers_of, queries, shipped_rules
from exporters.compiler.scope import SubsetError
from exporters.compiler.tree import Place, Site
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.errors import hinted
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Role, fields_of


@frozen
class Checks:
    """The sites whose value is checked as the rule runs, in Python and in JavaScript alike."""

    inexact: set[Site]
    may_be_none: set[Site]
    read_from_none: set[Site]
    """Fields whose owner may be None, and calls whose first argument may be. Such a read fails with no check."""


def checks_for(program: Program, roots: Sequence[Rule], agents: Sequence[str], extra: Sequence[Rule] = ()) -> Checks:
    """Raises `SubsetError` for code that would not mean the same in every target.

    Args:
        roots: The game's own functions that will be called.
        extra: Further ones, which may be given any number.
    """
    effects = _checked(program, [*roots, *extra], agents)
    return Checks(inexact_sites(program, [*roots, *extra], extra), effects.may_be_none, effects.read_from_none)


def check_game(game: Game) -> None:
    """Raise what compiling a game would, and write nothing."""
    program = Program(game)
    _checked(program, [*shipped_rules(game), *answers_of(program, ())], ())


def _checked(program: Program, roots: Sequence[Rule], agents: Sequence[str]) -> Effects:
    game, analysis = program.game, Analysis(program, agents)
    effects = analysis.of(*roots)
    for rule in (rule for rule in queries(game) if rule in effects.functions):
        _refuse_acts(rule, analysis.of(rule))
    answers = [answer for id in agents for answer in game.agents[id].answers.values()]
    for rule in (*answers, *(each.default for each in game.questions.values() if each.gm and each.default)):
        if rule in effects.functions:
            _refuse_changes_by_an_agent(program, analysis.of(rule))
    _refuse_locked_changes(effects)
    for sharing in sorted(effects.shared, key=lambda each: (_order(each.site), str(each.into.path))):
        _refuse_if_changed(sharing, effects)
    for site in sorted(effects.endless_loops, key=_order):
        cause = msg("this adds to the list that its loop runs over")
        _refuse(site, cause, msg("fill a second list"))
    return effects


def _order(site: Site) -> tuple[str, int]:
    return site.rule.__code__.co_filename, site.node.lineno


def _refuse(site: Site, cause: str, hint: str) -> NoReturn:
    raise SubsetError(hinted(str(site), cause, hint))


def _changed_arguments(effects: Effects) -> Iterable[Site]:
    """Where the rules change a list that the root was given. Such a list is built at no site."""
    return (site for each, site in effects.changed.items() if isinstance(each, Fresh) and not each.site)


def _refuse_acts(rule: Rule, effects: Effects) -> None:
    name = rule.__name__
    for site in (*effects.places_written.values(), *_changed_arguments(effects), *effects.verbs.values()):
        cause = msg(
            "`{name}` may be called any number of times, so it cannot change anything, roll, ask or tell", name=name
        )
        _refuse(site, cause, msg("do that in an action"))


def _refuse_changes_by_an_agent(program: Program, effects: Effects) -> None:
    specs = fields_of(program.game.fighter)
    memory = {Place("fighter", name) for name, spec in specs.items() if spec.role is Role.MEMORY}
    written = (site for place, site in effects.places_written.items() if place not in memory)
    for site in (*written, *_changed_arguments(effects)):
        code = site.code
        hint = msg("an agent may change only fields declared with `memory`")
        _refuse(site, msg("an answer changes `{code}`", code=code), hint)


def _refuse_locked_changes(effects: Effects) -> None:
    for changed, site in effects.changed.items():
        if lock := changed.lock:
            source = changed.site or site
            code = source.code
            cause = (
                msg("`{code}` cannot be changed", code=code)
                if str(source) == str(site)
                else msg("this changes `{code}` (from {source}), which cannot be changed", code=code, source=source)
            )
            is_of_a_record = isinstance(changed, Lasting) and changed.path[-1] not in (changed.path[0], "[]")
            _refuse(site, cause, _copy_hint() if is_of_a_record and lock is Lock.CONSTANT else _hint_for(lock))
    for compared, site in effects.compared.items():
        if compared.kind.has_keys and compared.lock is Lock.CONSTANT:
            cause = msg("a loop cannot run over the keys of a setting or a constant")
            _refuse(site, cause, msg("loop over a tuple of keys, and read each with `get`"))


def _copy_hint() -> str:
    return msg("make another record, with `copy_of(...)`")


def _hint_for(lock: Lock) -> str:
    match lock:
        case Lock.TRAIT:
            return msg("declare the field with `state` or `track`")
        case Lock.TUPLE:
            return msg("use a list, not a tuple")
    return msg("copy its items into a new list, with `for` and `append`, and change that")


def _refuse_if_changed(sharing: Sharing, effects: Effects) -> None:
    site, into, source = sharing
    name = _name_of(into)
    if source and source.path == (SCENE,):
        cause = msg("`{name}` would hold the scene itself", name=name)
        _refuse(site, cause, msg("store the values of its fields"))
    for changed, change in effects.changed.items():
        if not isinstance(changed, Lasting):
            continue
        if source is None and changed.path == into.path and not into.kind.fixed:
            cause = msg("this puts a tuple in `{name}`, which {change} changes", name=name, change=change)
            _refuse(site, cause, _hint_for(Lock.TUPLE))
        if source and (changed.is_within(into) or changed.is_within(source)):
            _refuse_sharing(site, into, source, msg("{change} changes it", change=change))
    if source is None:
        return
    for compared, use in effects.compared.items():
        if compared.is_within(into):
            looks = (
                msg("{use} loops over it", use=use) if compared.kind.has_keys else msg("{use} looks for it", use=use)
            )
            _refuse_sharing(site, into, source, looks)
    for taken, use in effects.taken.items():
        if any(taken.is_within(each) or each.is_within(taken) for each in (into, source)):
            _refuse_sharing(site, into, source, msg("{use} uses it once it has left its list", use=use))


def _refuse_sharing(site: Site, into: Lasting, source: Lasting, reason: str) -> NoReturn:
    name, other = _name_of(into), source.site.code if source.site and source.lock else _name_of(source)
    if source.path != into.path:
        cause = msg("`{name}` would be shared with `{other}`, and {reason}", name=name, other=other, reason=reason)
    elif into.kind.fields:
        cause = msg("`{name}` would be one record in two places, and {reason}", name=name, reason=reason)
    else:
        cause = msg("`{name}` would be one list in two places, and {reason}", name=name, reason=reason)
    if into.kind.fields and source.path[-1] == "[]" and not source.lock:
        hint = msg("`remove` or `pop` it from its list first, or store `copy_of(...)`")
    elif into.kind.fields and len(source.path) == 1 and not source.lock:
        hint = msg("on the next line, give `{other}` another record or None; or store `copy_of(...)`", other=other)
    elif into.kind.fields:
        hint = _copy_hint()
    elif into.kind.is_sequence:
        hint = msg("build a new list for each place, as `list(...)` does")
    else:
        hint = msg("leave it out, then fill it entry by entry")
    _refuse(site, cause, hint)


def _name_of(spot: Lasting) -> str:
    steps = (step.name if isinstance(step, Place) else step for step in spot.path)
    return ".".join(steps).replace(".[]", "[…]")

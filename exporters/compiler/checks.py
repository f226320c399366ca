"""What keeps a rule to one meaning everywhere: some code is refused, and some values are checked as it runs.

VTTs, the memo and exact odds store the world between two actions as a tree of plain values. So a list must not be in
two places of it, or be a trait's or a constant's too, if any rule changes it there.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NoReturn

from exporters.compiler.effects import Effects, Sharing
from exporters.compiler.growth import inexact_sites
from exporters.compiler.origins import SCENE, Fresh, Lasting, Lock
from exporters.compiler.program import Program
from exporters.compiler.reach import Analysis
from exporters.compiler.roots import queries
from exporters.compiler.scope import SubsetError
from exporters.compiler.tree import Place, Site
from hybor_core.engine.parameters import Rule
from hybor_core.errors import hinted
from hybor_core.language import tr
from hybor_core.model import Role, fields_of


@dataclass(frozen=True)
class Checks:
    """The sites whose value is checked as the rule runs, in Python and in JavaScript alike."""

    inexact: set[Site]
    may_be_none: set[Site]


def checks_for(program: Program, roots: Sequence[Rule], agents: Sequence[str], extra: Sequence[Rule] = ()) -> Checks:
    """Raises `SubsetError` for code that would not mean the same in every target.

    Args:
        roots: The game's own functions that will be called.
        extra: Further ones, which may be given any number.
    """
    game, analysis = program.game, Analysis(program, agents)
    effects = analysis.of(*roots, *extra)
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
        cause = tr(
            "this adds to the list that its loop runs over", "cette ligne allonge la liste que sa boucle parcourt"
        )
        _refuse(site, cause, tr("fill a second list", "remplissez une seconde liste"))
    return Checks(inexact_sites(program, [*roots, *extra], extra), effects.may_be_none)


def _order(site: Site) -> tuple[str, int]:
    return site.rule.__code__.co_filename, site.node.lineno


def _refuse(site: Site, cause: str, hint: str) -> NoReturn:
    raise SubsetError(hinted(str(site), cause, hint))


def _changed_arguments(effects: Effects) -> Iterable[Site]:
    """A list that the root was given is built at no site."""
    return (site for each, site in effects.changed.items() if isinstance(each, Fresh) and not each.site)


def _refuse_acts(rule: Rule, effects: Effects) -> None:
    name = rule.__name__
    for site in (*effects.places_written.values(), *_changed_arguments(effects), *effects.verbs.values()):
        cause = tr(
            f"`{name}` may be called any number of times, so it cannot change anything, roll, ask or tell",
            f"`{name}` peut être appelée un nombre quelconque de fois : elle ne peut ni modifier quoi que ce soit, "
            "ni lancer de dés, ni poser de question, ni faire d’annonce",
        )
        _refuse(site, cause, tr("do that in an action", "faites-le dans une action"))


def _refuse_changes_by_an_agent(program: Program, effects: Effects) -> None:
    specs = fields_of(program.game.fighter)
    memory = {Place("fighter", name) for name, spec in specs.items() if spec.role is Role.MEMORY}
    written = (site for place, site in effects.places_written.items() if place not in memory)
    for site in (*written, *_changed_arguments(effects)):
        code = site.code
        hint = tr(
            "an agent may change only fields declared with `memory`",
            "un agent ne peut modifier que les champs déclarés avec `memory`",
        )
        _refuse(site, tr(f"an answer changes `{code}`", f"une réponse modifie `{code}`"), hint)


def _refuse_locked_changes(effects: Effects) -> None:
    for changed, site in effects.changed.items():
        is_held = isinstance(changed, Lasting) and changed.kind.fields and changed.path != (SCENE,)
        if lock := Lock.IN_A_RECORD if is_held else changed.lock:
            source = changed.site or site
            code = source.code
            cause = (
                tr(f"`{code}` cannot be changed", f"`{code}` ne peut pas être modifié")
                if str(source) == str(site)
                else tr(
                    f"this changes `{code}` (from {source}), which cannot be changed",
                    f"cette ligne modifie `{code}` (venu de {source}), qui ne peut pas être modifié",
                )
            )
            _refuse(site, cause, _hint_for(lock))


def _hint_for(lock: Lock) -> str:
    match lock:
        case Lock.TRAIT:
            return tr("declare the field with `state` or `track`", "déclarez le champ avec `state` ou `track`")
        case Lock.IN_A_RECORD:
            return tr(
                "keep what changes in a `state` of the fighter or the scene, not in a record that they hold",
                "gardez ce qui change dans un `state` du combattant ou de la scène, pas dans un Record qu’ils portent",
            )
        case Lock.TUPLE:
            return tr("use a list, not a tuple", "utilisez une liste, pas un tuple")
    return tr(
        "copy its items into a new list, with `for` and `append`, and change that",
        "copiez ses éléments dans une nouvelle liste, avec `for` et `append`, et modifiez celle-ci",
    )


def _refuse_if_changed(sharing: Sharing, effects: Effects) -> None:
    site, into, source = sharing
    name = _name_of(into)
    if source and source.path == (SCENE,):
        cause = tr(f"`{name}` would hold the scene itself", f"`{name}` contiendrait la scène elle-même")
        _refuse(site, cause, tr("store the values of its fields", "gardez les valeurs de ses champs"))
    for changed, change in effects.changed.items():
        if not isinstance(changed, Lasting):
            continue
        if source is None and changed.path == into.path and not into.kind.fixed:
            cause = tr(
                f"this puts a tuple in `{name}`, which {change} changes",
                f"cette ligne met un tuple dans `{name}`, que {change} modifie",
            )
            _refuse(site, cause, _hint_for(Lock.TUPLE))
        if source and (changed.is_within(into) or changed.is_within(source)):
            other = source.site.code if source.site and source.lock else _name_of(source)
            cause = (
                tr(
                    f"`{name}` would be one list in two places, and {change} changes it",
                    f"`{name}` serait une même liste en deux endroits, et {change} la modifie",
                )
                if source.path == into.path
                else tr(
                    f"`{name}` would be shared with `{other}`, and {change} changes it",
                    f"`{name}` serait partagé avec `{other}`, et {change} le modifie",
                )
            )
            hint = tr(
                "build a new list for each place, with `for` and `append`",
                "construisez une nouvelle liste pour chaque endroit, avec `for` et `append`",
            )
            _refuse(site, cause, hint)


def _name_of(spot: Lasting) -> str:
    steps = (step.name if isinstance(step, Place) else step for step in spot.path)
    return ".".join(steps).replace(".[]", "[…]")

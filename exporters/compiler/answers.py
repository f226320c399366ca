"""Checks that what answers a question takes a list exactly where the question is put with one."""

from collections.abc import Sequence
from typing import Any

from exporters.compiler.program import Program
from exporters.compiler.scope import SubsetError
from hybor_core.engine.declarations import Question
from hybor_core.engine.parameters import parameters_of
from hybor_core.errors import hinted, place_of
from hybor_core.locale import msg


def check_answers(program: Program, question: Question[Any, ...], agents: Sequence[str]) -> None:
    names = ["table", "me", *["among"] * question.is_listed, *(each.name for each in question.context)]
    for rule in filter(None, (question.default, *program.choosers(question, agents))):
        if len(parameters_of(rule)) != len(names):
            verb = "choose" if question.is_listed else "ask"
            cause = msg("`{question}` is put with `table.{verb}`", question=question.id, verb=verb)
            hint = msg("`{rule}` must take ({names})", rule=rule.__name__, names=", ".join(names))
            raise SubsetError(hinted(place_of(rule), cause, hint))

"""Runs a macro in Roll20's order: attributes, queries, inline rolls from the deepest, then the template."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from simulator.verify.findings import BrokenError
from simulator.verify.roll20.formula import Throw, evaluate_formula

_INNERMOST_ROLL = re.compile(r"(?<!\$)\[\[((?:(?!\[\[).)*?)\]\]")
_TRACKER = re.compile(r"&\{tracker(?::([+-]))?\}")


@dataclass(frozen=True)
class Output:
    """The template's fields as shown, and what went to the tracker: `=`, `+` or `-`, with a number."""

    fields: dict[str, str]
    tracker: tuple[str, Fraction] | None


def run_macro(macro: str, attributes: Mapping[str, object], answers: Mapping[str, str], throw: Throw) -> Output:
    """`attributes` are by reference, as in `selected|armour`. An answer is an option's label, or what is typed."""

    def attribute(match: re.Match[str]) -> str:
        if match[1] not in attributes:
            raise BrokenError(f"no attribute was found for {match[0]}")
        return str(attributes[match[1]])

    def query(match: re.Match[str]) -> str:
        prompt, *options = match[1].split("|")
        values = dict(option.split(",", 1) for option in options if "," in option)
        if prompt not in answers or (len(options) > 1 and answers[prompt] not in values):
            raise BrokenError(f"the query {match[0]} cannot be answered")
        return values.get(answers[prompt], answers[prompt])

    text = re.sub(r"\?\{([^}]*)\}", query, re.sub(r"@\{([^}]*)\}", attribute, macro.strip()))
    if "\n" in text or not text.startswith("&{template:default}"):
        raise BrokenError("a macro is one line, on the default template")
    results: list[Fraction] = []
    tracker = None
    while roll := _INNERMOST_ROLL.search(text):
        results.append(evaluate_formula(_TRACKER.sub("", roll[1]), throw))
        if sent := _TRACKER.search(roll[1]):
            tracker = (sent[1] or "=", results[-1])
        text = f"{text[: roll.start()]}{results[-1]}{text[roll.end() :]}"

    def result(match: re.Match[str]) -> str:
        return str(results[int(match[1])]) if int(match[1]) < len(results) else match[0]

    fields = re.findall(r"\{\{(.*?)=(.*?)\}\}", re.sub(r"\$\[\[(\d+)\]\]", result, text))
    return Output({html.unescape(key): html.unescape(value) for key, value in fields}, tracker)

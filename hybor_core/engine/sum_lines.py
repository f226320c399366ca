"""Sums, put into words."""

import re
from collections.abc import Iterator, Sequence

from hybor_core.engine.sums import parts_of
from hybor_core.engine.texts import Texts
from hybor_core.model import Plain


def sum_lines(texts: Texts, sums: Sequence[Plain]) -> list[str]:
    """A line for each sum, and for each figure in it, with its rules."""
    cited = ((line, ", ".join(rules)) for each in sums for line, rules, _ in worded(texts, each))
    return list(dict.fromkeys(f"{line} ({rules})" if rules else line for line, rules in cited))


def worded(texts: Texts, shown: Plain) -> Iterator[tuple[str, list[str], list[Plain]]]:
    """Each line of a sum, with the ids of its rules and the parts that it is about."""
    total = shown["total"]
    if "against" in shown:
        sides = {side: _worked(texts, shown[side]) for side in ("total", "against")}
        yield texts.fill("sum.against", sides), shown["rules"], [total, shown["against"]]
    elif "detail" not in total:
        yield _headed(texts, shown.get("label") if "parts" in total else None, total), shown["rules"], [total]
    for figure in (each for each in parts_of(shown) if "detail" in each):
        if _term(texts, figure["detail"]) not in (_term(texts, figure), _number(figure["value"])):
            yield (
                _headed(texts, figure["label"], figure["detail"]),
                figure["rules"] or shown["rules"],
                [figure["detail"]],
            )


def _headed(texts: Texts, label: str | None, part: Plain) -> str:
    line, heading = _worked(texts, part), texts[label] if label else ""
    return line if line.startswith(heading) else texts.fill("sum.headed", {"label": heading, "sum": line})


def _worked(texts: Texts, part: Plain) -> str:
    return _term(texts, part) + (f" = {_number(part['value'])}" if "parts" in part else "")


def _number(value: int) -> str:
    return str(value).replace("-", "−")


def _term(texts: Texts, part: Plain) -> str:
    if "faces" in part:
        kept = list(part["faces"])
        for face in part["dropped"]:
            kept.remove(face)
        faces = ", ".join(map(_number, kept))
        if part["dropped"]:
            faces = texts.fill("sum.dropped", {"kept": faces, "dropped": ", ".join(map(_number, part["dropped"]))})
        counted = f" → {_number(part['value'])}" if part["counted"] else ""
        return f"{part.get('pool') or texts[part['label']]} ({faces}{counted})"
    if "parts" not in part:
        name, number = texts[part["label"]] if "label" in part else part.get("name", ""), _number(part["value"])
        return f"{name} ({number})" if re.search("[0-9]$", name) else f"{name} {number}".strip()
    loose = ("negate", "multiply") if part["op"] == "add" else ()
    terms = [
        f"({_term(texts, each)})" if "op" in each and each["op"] not in loose else _term(texts, each)
        for each in part["parts"]
    ]
    if part["op"] == "add":
        return terms[0] + "".join(f" − {each[1:]}" if each[0] == "−" else f" + {each}" for each in terms[1:])
    return (
        f"−{terms[0]}" if part["op"] == "negate" else texts.fill(f"sum.{part['op']}", {"a": terms[0], "b": terms[-1]})
    )

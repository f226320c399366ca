"""Takes out of the compiled rules what a sheet never calls or reads. It relies on the compiler's regular layout."""

import re

# A sheet sees no turn order.
_TURN_ORDER = ("has_turn", "shown", "next_actor", "acts_before", "is_fighting", "last_side")
_SCHEDULE = re.compile(r"^    (turns|loop): \{([^{}]*)\}", re.M)
_DECLARATION = re.compile(r"^  (?:function|const) (\w+)(?:[^\n]*;|[^\n]*[{\[]\n.*?^  [}\]]\)?;?)\n+", re.M | re.S)
_FROZEN = re.compile(r"^  const (\w+) = Object\.freeze\(\{(.*?)\}\);$", re.M | re.S)
_NEXT_ENTRY = re.compile(r",\s*(?=\w+: )")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*.*?\*/', re.S)
_FOR_SAMPLING = re.compile(r"^    throwNumber\(.*?^    \}\n", re.M | re.S)


def _uses(name: str, code: str) -> list[str]:
    """What follows each use of a name: the key that is read from it, or nothing."""
    return re.findall(rf"(?<![\w$])(?<![^.]\.){name}(?![\w$:])(?:\.(\w+))?", _STRING_OR_COMMENT.sub("", code))


def _without_turn_order(found: re.Match[str]) -> str:
    entries = _NEXT_ENTRY.split(found[2].strip(" \n,"))
    return f"    {found[1]}: {{ {', '.join(each for each in entries if each.split(':')[0] not in _TURN_ORDER)} }}"


def _without_unused_declarations(source: str) -> str:
    """Each comes after what it uses, so one pass from the end finds them all."""
    for found in reversed(list(_DECLARATION.finditer(source))):
        rest = source[: found.start()] + source[found.end() :]
        if not _uses(found[1], rest):
            source = rest
    return source


def _without_unread_entries(found: re.Match[str]) -> str:
    keys = _uses(found[1], found.string[: found.start()] + found.string[found.end() :])
    # Used whole, or holding text or records that a comma cannot split.
    if "" in keys or re.search(r'["{]', found[2]):
        return found[0]
    kept = (each for each in _NEXT_ENTRY.split(found[2].strip(" \n,")) if each.split(":")[0] in keys)
    return f"  const {found[1]} = Object.freeze({{\n" + "".join(f"    {each},\n" for each in kept) + "  });"


def pruned(compiled: str) -> str:
    source = _SCHEDULE.sub(_without_turn_order, _FOR_SAMPLING.sub("", compiled).replace("\n    rules: rules,", ""))
    return _FROZEN.sub(_without_unread_entries, _without_unused_declarations(source))

"""TOML as people write it, with each value on one line, where `tomli_w` would spread it over several."""

import json
import re
from collections.abc import Mapping
from typing import Any


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{toml_key(key)} = {toml_value(each)}" for key, each in value.items() if each is not None)
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False)


def toml_document(data: Mapping[str, Any]) -> str:
    """A table, or a list of tables, at the top gets its header, and comes after the plain keys."""

    def lines(table: Mapping[str, Any]) -> str:
        return "".join(f"{toml_key(key)} = {toml_value(value)}\n" for key, value in table.items())

    plain, blocks = {}, []
    for key, value in data.items():
        if isinstance(value, Mapping):
            blocks += [f"[{toml_key(key)}]\n{lines(value)}"] if value else []
        elif isinstance(value, list) and value and isinstance(value[0], Mapping):
            blocks += [f"[[{toml_key(key)}]]\n{lines(each)}" for each in value]
        else:
            plain[key] = value
    return "\n".join([lines(plain), *blocks])

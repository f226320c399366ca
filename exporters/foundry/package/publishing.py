"""The publishing options, and what else one export leaves in its record for the next."""

import re
from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, ValidationError

from exporters.foundry.package.packs import OLDEST_CORE
from exporters.provenance import RECORD_FILE, Provenance
from hybor_core.errors import InputError
from hybor_core.language import Language
from hybor_core.locale import msg

OPTIONS = ("id", "title", "version", "author", "url", "verified")
_DOTTED = r"(0|[1-9][0-9]{0,8})(\.[0-9]{1,9}){0,3}"
# An id names a folder. Windows keeps the first of these for itself, and Foundry the others.
_RESERVED = r"con|prn|aux|nul|com[0-9]|lpt[0-9]|core|world"


class Release(BaseModel):
    """What a version changed in the rules, in words for the players."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    version: str
    lines: dict[Language, list[str]]


class Publication(BaseModel):
    """The publishing options, as a Foundry export's record keeps them.

    An empty `title` is the game's own. `roster` has the GM's characters without their blank fields, and `fields`
    names the fields that worlds store.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    format: Literal[1] = 1
    id: str
    title: str = ""
    version: str = "1.0.0"
    author: str = ""
    url: str = ""
    verified: str = ""
    history: list[Release] = []
    roster: list[dict[str, Any]] = []
    fields: list[str] = []


def publication_in(record: Provenance) -> Publication:
    try:
        publication = Publication.model_validate({"id": record.game, **record.options})
    except ValidationError as error:
        raise InputError(f"{RECORD_FILE}: options.{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from None
    checked_options(publication.model_dump(include={"id", "version"}), f"{RECORD_FILE}: options.")
    return publication


def checked_options(given: Mapping[str, object], prefix: str = "--") -> dict[str, str]:
    """The options that were given, tidied. An empty text takes back an earlier export's."""
    options = {name: str(value).strip() for name, value in given.items() if value is not None}
    if "version" in options:
        options["version"] = options["version"].removeprefix("v")
    if "url" in options:
        options["url"] = options["url"].removesuffix("/system.json").rstrip("/")
    faults = ((name, value, _fault(name, value)) for name, value in options.items())
    if problems := [f"{prefix}{name} “{value}”: {fault}" for name, value, fault in faults if fault]:
        raise InputError(*problems)
    return options


def _fault(name: str, value: str) -> str:
    if name == "id" and not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", value):
        return msg("use up to 64 lower-case letters, digits and hyphens, as in my-campaign")
    if name == "id" and re.fullmatch(_RESERVED, value):
        return msg("Windows or Foundry keeps this name for itself")
    if name == "version" and not re.fullmatch(_DOTTED, value):
        return msg("use numbers and dots, as in 1.2.0")
    if name == "verified" and value and not (re.fullmatch(_DOTTED, value) and _is_supported(value)):
        return msg("give the version of Foundry that you ran it in, {oldest_core} or later", oldest_core=OLDEST_CORE)
    if name == "url" and value and not _is_folder_url(value):
        return msg(
            "give the web folder where you will put system.json and the zip, as in https://example.org/my-campaign"
        )
    if not value.replace("\u00a0", " ").replace("\u202f", " ").isprintable():
        return msg("use one line of plain text")
    return ""


def _is_supported(core: str) -> bool:
    """Whether we support this version of Foundry. A bare "13" stands for any build of 13."""
    parts = core.count(".") + 1
    return version_key(core)[:parts] >= version_key(OLDEST_CORE)[:parts]


def _is_folder_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not re.search(r"[\s?#]|\.(zip|json)$", url)


def version_key(version: str) -> tuple[int, ...]:
    return (*map(int, version.split(".")), 0, 0, 0)[:4]


def raised(version: str, *, rules_changed: bool) -> str:
    """The next version. New rules raise the second number, and anything else the third."""
    major, minor, patch, _ = version_key(version)
    return f"{major}.{minor + 1}.0" if rules_changed else f"{major}.{minor}.{patch + 1}"

"""Checks of the Mod's import, against the characters that the export recorded."""

import html
import re
from collections.abc import Iterator, Sequence

from exporters.roll20.characters import attributes_of
from hybor_core.files.content import in_language
from hybor_core.files.formats import NOTES
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.platforms.roll20_mod.sandbox import GM, Post
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.roll20_mod.characters import without_row_ids
from simulator.verify.roll20_mod.driver import PAGE_SIZE, ModDriver

_QUICK_PAGES = 2


def check_import(mod: ModDriver) -> None:
    recorded = mod.shipped.record.options.get("characters", [])
    for language in mod.game.languages:
        mod.lay_three(language)
        mod.sandbox.call("standIn.takeAttributes")
        mod.sandbox.do(*(("destroy", each["_id"]) for each in mod.sandbox.seen["character"]))
        wanted = in_language(mod.game, recorded, language)
        posts = mod.click(GM, mod.type(GM, ""), "import")
        if not wanted:
            mod.expect_only("import", posts, GM, "mod.error.no_characters")
            raise NotReachedError(msg("the export has no characters"))
        names = [each["name"] for each in wanted]
        # The first release listed and made all its characters at once.
        size = len(names) if mod.is_first_release else PAGE_SIZE
        expect("import", names[:size], _listed(posts))
        if not mod.is_first_release:
            _expect_pages(mod, posts, names)
        first = mod.sandbox.send(GM, posts[0].buttons[0].command)
        mod.expect_only("import", first, GM, "mod.imported", names=names[0])
        _expect_all_made(mod, posts, wanted, size, whole=not mod.quick and language == mod.game.languages[0])


def _listed(posts: Sequence[Post]) -> list[str]:
    return [each.label for each in posts[0].buttons if each.command.split()[2].isdigit()]


def _expect_pages(mod: ModDriver, posts: Sequence[Post], names: list[str]) -> None:
    """A long list comes by pages, and can be searched."""
    if len(names) > PAGE_SIZE:
        second = mod.click(GM, posts, "next")
        expect("import", names[PAGE_SIZE : 2 * PAGE_SIZE], _listed(second))
        expect("import", posts, mod.click(GM, second, "previous"))
    last = names[(len(names) - 1) // PAGE_SIZE * PAGE_SIZE :]
    expect("import", last, _listed(mod.type(GM, f"import page {len(names)}")))
    word = max(re.findall(r"[A-Za-z0-9]+", names[-1]), key=len, default="")
    matching = [name for name in names if word.lower() in name.lower()]
    expect("import", True, bool(set(matching) & set(_listed(mod.type(GM, f"import page 1 {word.swapcase()}")))))
    mod.refused(GM, f"import page 1 {'?' * 300}", "mod.error.not_found", sought="?" * 300)


def _batches(mod: ModDriver, menu: Sequence[Post]) -> Iterator[list[Plain]]:
    """The characters that `import all` makes between one timer and the next."""
    mod.sandbox.do(("holdTimers",))
    mod.posts = mod.click(GM, menu, "all")
    yield mod.sandbox.call("standIn.takeAttributes")
    while mod.sandbox.timers_left:
        mod.posts = mod.sandbox.do(("tick",))
        yield mod.sandbox.call("standIn.takeAttributes")


def _expect_all_made(mod: ModDriver, menu: Sequence[Post], wanted: list[Plain], size: int, *, whole: bool) -> None:
    """Each character is imported once, in order.

    The first is there already. Unless `whole`, a long import is left early.
    """
    by_name: dict[str, Plain] = {}
    skipped = [wanted[0]["name"]]
    for fighter in wanted:
        if by_name.setdefault(fighter["name"], fighter) is not fighter:
            skipped.append(fighter["name"])
    awaited = iter(by_name.values())
    for number, batch in enumerate(_batches(mod, menu)):
        expect("import", True, len(batch) <= size)
        for made in batch:
            _expect_character(mod, next(awaited), made)
        if not whole and number == _QUICK_PAGES:
            return
    expect("import", [], [each["name"] for each in awaited])
    made_now = list(by_name)[1:]
    reports = [(key, names) for key, names in (("mod.imported", made_now), ("mod.skipped", skipped)) if names]
    for (key, names), post in zip(reports, mod.posts[-len(reports) :], strict=True):
        mod.expect_only("import", [post], GM, key, names=mod.listed(names))


def _expect_character(mod: ModDriver, fighter: Plain, made: Plain) -> None:
    name, attributes = fighter["name"], made["attributes"]
    expect(name, False, "character_name" in attributes)
    named = attributes | {"character_name": made["name"]}
    expect(name, without_row_ids(attributes_of(mod.layout, fighter)), without_row_ids(named))
    lines = (html.unescape(re.sub("<[^>]*>", "", line)) for line in made["bio"].split("<br>"))
    expect(name, fighter.get(NOTES, ""), "\n".join(lines))

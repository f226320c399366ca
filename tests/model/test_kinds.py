"""Each kind keeps its own promises, and its class in JavaScript gives the same answers."""

from random import Random

import pytest

from exporters.compiler.module import compile_game
from exporters.runtime import runtime
from hybor_core.model import RecordKind, Sampler, fields_of
from simulator.v8 import V8
from tests.model.support import tiny_game

pytestmark = pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")

BEFORE = """
class Charm(Record):
    uses: int = trait(least=2, most=4)
    stance: Stance = trait()
    runes: dict[str, int] = trait({})
"""
FIELDS = {
    "count": "int = trait(least=3, most=9)",
    "flag": "bool = trait()",
    "motto": "str = trait()",
    "stance": "Stance = trait()",
    "maybe": "Stance | None = trait()",
    "rival": "Self | None = trait()",
    "pack": "set[Self] = trait()",
    "queue": "list[Self] = trait()",
    "gaps": "list[Self | None] = trait()",
    "grid": "list[tuple[int, ...]] = trait()",
    "skills": "dict[str, int] = trait()",
    "charm": "Charm = trait()",
    "charms": "list[Charm] = trait()",
}
NAMES = ["Aude", "Brann", "Célie"]
ANSWERS = """
function answers(name, plain, names) {
  const kind = kindOf(GAME.records.fighter[name]);
  return {
    blank: kind.blank(),
    choices: kind.choices,
    back: kind.encode(kind.decode(plain, names.map((_, index) => ({ index })))),
    word: kind.word(plain, (key) => `<${key}>`, names),
    moved: kind.mapFighters(plain, (index) => (index === 1 ? null : index + 10)),
    can: "isScalar hasBounds isFreeText isReference isMutable hasKeys onlyFighters".split(" ").map((it) => kind[it]),
  };
}
"""


class Keys:
    def __getitem__(self, key):
        return f"<{key}>"


class Seat:
    def __init__(self, index):
        self.index = index


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    fields = "\n".join(f"{name}: {declared}" for name, declared in FIELDS.items())
    game = tiny_game(tmp_path_factory.mktemp("kinds"), before=BEFORE, fields=fields)
    with V8(compile_game(game), runtime("world"), ANSWERS) as engine:
        yield game, engine


@pytest.mark.parametrize("name", FIELDS)
def test_python_and_javascript_agree(tiny, name):
    game, engine = tiny
    spec, sampler = fields_of(game.fighter)[name], Sampler(Random(1), len(NAMES))
    kind, seats = spec.kind, [Seat(index) for index in range(len(NAMES))]
    values = [*kind.examples(spec.limits), *(sampler.value(spec) for _ in range(10))]
    assert len({repr(each) for each in values}) > 1
    can = "is_scalar has_bounds is_free_text is_reference is_mutable has_keys only_fighters"
    for plain in values:
        assert kind.encode(kind.decode(plain, seats)) == plain
        assert engine.call("answers", name, plain, NAMES) == {
            "blank": spec.blank(),
            "choices": kind.choices,
            "back": plain,
            "word": kind.word(plain, Keys(), NAMES),
            "moved": kind.map_fighters(plain, lambda index: None if index == 1 else index + 10),
            "can": [getattr(kind, each) for each in can.split()],
        }


@pytest.mark.parametrize("name", FIELDS)
def test_both_take_a_kinds_own_values_and_no_others(tiny, name):
    game, engine = tiny
    spec = fields_of(game.fighter)[name]
    accepts = "((name, all) => all.map((plain) => kindOf(GAME.records.fighter[name]).accepts(plain)))"
    own = [each for each in spec.kind.examples(spec.limits) if each is not None]
    wrong = [10**7, 1.5, [[["x"]]], {"uses": "x"}, [{"uses": 9, "stance": "low", "runes": {}}]]
    wanted = [True] * len(own) + [False] * len(wrong)
    assert [spec.kind.accepts(each, spec.limits) for each in own + wrong] == wanted
    assert engine.call(accepts, name, own + wrong) == wanted


def test_a_blank_is_within_its_bounds_at_any_depth(tiny):
    specs = fields_of(tiny[0].fighter)
    assert specs["count"].blank() == 3
    assert specs["charm"].blank() == {"uses": 2, "stance": "low", "runes": {}}


def test_a_fighter_who_is_gone_leaves_a_gap_only_where_none_is_allowed(tiny):
    held = {"queue": [0, 1], "gaps": [0, 1, None], "pack": [1], "rival": 1}
    left = RecordKind(tiny[0].fighter).map_fighters(held, lambda index: None if index == 1 else index)
    assert left == {"queue": [0], "gaps": [0, None, None], "pack": [], "rival": None}


def test_a_walk_gives_each_value_its_path_and_its_field(tiny):
    nodes = RecordKind(tiny[0].fighter).walk({"charms": [{"uses": 3, "runes": {"ice": 7}}]})
    assert [(node.path, node.spec.name, node.value) for node in nodes if node.kind.has_bounds] == [
        (("charms", 0, "uses"), "uses", 3),
        (("charms", 0, "runes", "ice"), "runes", 7),
    ]

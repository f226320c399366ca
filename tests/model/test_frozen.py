"""`@frozen` gives what `@dataclass(frozen=True)` does."""

import inspect
import pickle
from copy import deepcopy
from dataclasses import KW_ONLY, FrozenInstanceError, asdict, dataclass, field, replace

import pytest

import hybor
from hybor_core import Pool
from hybor_core.frozen import frozen
from tests.support import CASES


@pytest.fixture(params=[frozen, dataclass(frozen=True)], ids=["ours", "standard"])
def classes(request):
    @request.param
    class Item:
        name: str
        tags: list = field(default_factory=list, hash=False)
        _: KW_ONLY
        note: str = field(default="", compare=False, repr=False)
        made: list = field(default_factory=list, init=False, compare=False, repr=False)

        def __post_init__(self):
            self.made.append(self.name)

    @request.param
    class Weapon(Item):
        damage: int = 1

    return Item, Weapon


def test_it_is_built_from_its_fields(classes):
    item, weapon = classes
    assert list(inspect.signature(weapon).parameters) == ["name", "tags", "damage", "note"]
    assert asdict(weapon("axe", note="old")) == {"name": "axe", "tags": [], "note": "old", "made": ["axe"], "damage": 1}
    assert item("a").tags is not item("a").tags
    assert repr(replace(weapon("axe"), damage=3)).endswith("Weapon(name='axe', tags=[], damage=3)")
    assert repr(weapon.__dataclass_params__).startswith("_DataclassParams(init=True,repr=True,eq=True,")
    assert weapon.__match_args__ == ("name", "tags", "damage")
    with pytest.raises(TypeError, match=r"Item.__init__\(\) takes from 2 to 3 positional"):
        item("a", [], "note")


def test_it_compares_by_value_within_one_class(classes):
    item, weapon = classes
    assert item("a", note="x") == item("a") != item("a", ["tag"])
    assert item("a") not in (weapon("a"), item("b"), ("a", []))
    assert hash(item("a", ["tag"])) == hash(("a",))
    assert hash(weapon("a")) == hash(("a", 1))


def test_it_cannot_be_changed(classes):
    item = classes[0]("a")
    for change in (
        lambda: setattr(item, "name", "b"),
        lambda: setattr(item, "other", 1),
        lambda: delattr(item, "name"),
    ):
        with pytest.raises(FrozenInstanceError):
            change()


def test_a_game_may_extend_it(classes):
    @dataclass(frozen=True)
    class Shield(classes[0]):
        bonus: int = 2

    class Plain(classes[0]):
        def __init__(self):
            self.own = 1
            super().__init__("plain")

    assert (Shield("a").bonus, Plain().own, Plain().name) == (2, 1, "plain")
    assert pickle.loads(pickle.dumps(Pool(2, 6))) == Pool(2, 6)


def test_a_result_can_be_copied_with_its_game():
    duel = hybor.duel(CASES / "hybor-champion.toml", seed=1)
    assert asdict(duel)["winner"] == duel.winner
    assert hybor.duel(deepcopy(duel.scenario), seed=1).steps == duel.steps

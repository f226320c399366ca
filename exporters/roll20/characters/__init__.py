"""How a fighter is stored in a Roll20 character's attributes. The sheet and the Mod share it."""

from exporters.roll20.characters.layout import VERSION, VERSION_ATTRIBUTE, layout_of
from exporters.roll20.characters.script import characters_script
from exporters.roll20.characters.values import attributes_of, fighter_of

__all__ = ["VERSION", "VERSION_ATTRIBUTE", "attributes_of", "characters_script", "fighter_of", "layout_of"]

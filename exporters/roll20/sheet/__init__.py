"""A custom character sheet, for a game whose creator has Roll20's Pro level."""

from exporters.roll20.sheet.files import sheet_files
from exporters.roll20.sheet.offers import Automated, automated_by_sheet

__all__ = ["Automated", "automated_by_sheet", "sheet_files"]

"""What an editor of users' files needs: their data and forms, and writing them whole."""

from typing import TYPE_CHECKING

from hybor_core.lazy import lazy_names

if TYPE_CHECKING:
    from exporters.foundry.package.data_folder import foundry_folders, systems_folder
    from hybor_core.files.character_forms import CharacterForm
    from hybor_core.files.drafts import Document, Draft
    from hybor_core.files.forms import Form
    from hybor_core.files.importing import Import, read_import
    from hybor_core.files.rest_forms import RestForm
    from hybor_core.files.rules_forms import RulesForm
    from hybor_core.parsing.limits import MAX_FILE_BYTES
    from hybor_core.writing import locked, write_together
    from simulator.duels.pausing import Step
    from simulator.duels.stepping import DuelSoFar, duel_so_far, script_after
else:
    __getattr__, __dir__ = lazy_names(__name__)

__all__ = [
    "MAX_FILE_BYTES",
    "CharacterForm",
    "Document",
    "Draft",
    "DuelSoFar",
    "Form",
    "Import",
    "RestForm",
    "RulesForm",
    "Step",
    "duel_so_far",
    "foundry_folders",
    "locked",
    "read_import",
    "script_after",
    "systems_folder",
    "write_together",
]

from contextlib import ExitStack, closing

import pytest

from tests.roll20_sheet.support import files_of, table_for


@pytest.fixture
def table_of():
    """A stand-in with a built-in game's sheet in it."""
    with ExitStack() as stack:
        yield lambda id, language="en": stack.enter_context(closing(table_for(files_of(id), language)))

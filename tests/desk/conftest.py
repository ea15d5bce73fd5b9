from contextlib import ExitStack, closing

import pytest

from tests.desk.federation import Federation


@pytest.fixture
def found(instance):
    """Founds a federation of this test's own."""
    with ExitStack() as stack:
        yield lambda *args, **more: stack.enter_context(closing(Federation(instance, *args, **more)))


@pytest.fixture
def federation(found):
    return found()

from contextlib import closing

import pytest

from tests.publisher.federation import Federation


@pytest.fixture(scope="session")
def filled(instance):
    """For tests that only read."""
    with closing(Federation(instance)) as federation:
        yield federation.filled()


@pytest.fixture
def federation(instance):
    """Empty, and this test's own."""
    with closing(Federation(instance)) as federation:
        yield federation

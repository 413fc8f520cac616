import pytest

from tests.books.play import faults


@pytest.fixture
def sound_books(redis, book):
    """Whatever a test does, the audit must find nothing wrong afterwards."""
    yield
    assert faults(redis, book) == []

import pytest

from tests.books.play import faults


@pytest.fixture(autouse=True)
def sound_books(redis, book):
    yield
    assert faults(redis, book) == []

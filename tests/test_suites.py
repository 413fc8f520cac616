"""The lists in suites.py name tests that exist, so that a rename cannot move a slow test to `make test`."""

from pathlib import Path

from tests import suites


def exists(entry):
    name, _, test = entry.partition("::")
    path = Path(__file__).parent / name
    return path.exists() and (not test or f"def {test}(" in path.read_text())


def test_every_entry_names_a_folder_a_file_or_a_test():
    entries = (*suites.SLOW, *suites.QUICK_ON_POSTGRESQL, *suites.LONGEST_FIRST)
    assert [entry for entry in entries if not exists(entry)] == []

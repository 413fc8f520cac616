"""Reads the figures in `reference/`."""

import csv
from pathlib import Path

import msgspec

from blackjack.engine.rules import Rules

LAST_DIGIT = 1e-10


def rows(name):
    with (Path(__file__).parent / "reference" / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def rules_of(row):
    return msgspec.json.decode(row["rules"], type=Rules)

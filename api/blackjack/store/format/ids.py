"""Makes ids for rounds and tables. They sort by time of creation, so an index needs no scores."""

import os

ROUND = "rnd_"
TABLE = "tbl_"
ENTRY = "ent_"


def time_prefix(microseconds: int) -> str:
    return f"{microseconds:014x}"


def new_round_id(microseconds: int) -> str:
    return ROUND + time_prefix(microseconds) + os.urandom(8).hex()


def new_table_id(microseconds: int) -> str:
    """A new table's id. Anyone who knows it can join, so it has enough randomness to be unguessable."""
    return TABLE + time_prefix(microseconds) + os.urandom(16).hex()


def new_entry_id(microseconds: int) -> str:
    return ENTRY + time_prefix(microseconds) + os.urandom(8).hex()


def member(id: str) -> str:
    """How a round, a table or a tournament's entry appears in an index."""
    return id[4:]


def id_in(member: str) -> str:
    """The id of a game or a rule set, from its member of an index, which has the time of creation first."""
    return member[len(time_prefix(0)) :]


def milliseconds_of(member: str) -> int:
    """When the round or table was created."""
    return int(member[: len(time_prefix(0))], 16) // 1000

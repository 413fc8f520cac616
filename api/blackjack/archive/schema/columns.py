"""The types and helpers with which the tables are defined."""

from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData(naming_convention={"pk": "%(table_name)s_key"})

# Ids sort by their bytes, as in Redis, whatever the locale.
Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Whole = sa.BigInteger()
# SQLite numbers rows only in a column of this very type.
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
# A sum over many rounds can pass 64 bits.
Total = sa.BigInteger().with_variant(sa.Numeric(38, 0), "postgresql")


def column(name: str, type: Any, *, key: bool = False, null: bool = False) -> sa.Column[Any]:
    return sa.Column(name, type, primary_key=key, nullable=null, autoincrement=False)


def wholes(*names: str) -> list[sa.Column[Any]]:
    return [column(name, Whole) for name in names]


def only_where(condition: str) -> dict[str, Any]:
    return {"postgresql_where": sa.text(condition), "sqlite_where": sa.text(condition)}

"""Helpers that declare the fields of a response schema."""

from collections.abc import Iterable
from typing import Any

from marshmallow import Schema, fields

from blackjack.web.schemas.names import CARD

Field = fields.Field[Any]


def _options(description: str, null: bool, sometimes: bool, **keywords: Any) -> dict[str, Any]:
    described = {"description": description} if description else {}
    return {"allow_none": null, "metadata": {**described, "sometimes": sometimes, **keywords}}


def text(description: str = "", null: bool = False, sometimes: bool = False) -> Field:
    return fields.String(**_options(description, null, sometimes))


def whole(description: str = "", null: bool = False, sometimes: bool = False) -> Field:
    return fields.Integer(**_options(description, null, sometimes))


def fraction(description: str = "", null: bool = False, sometimes: bool = False) -> Field:
    return fields.Float(**_options(description, null, sometimes))


def flag(description: str = "", null: bool = False, sometimes: bool = False) -> Field:
    return fields.Boolean(**_options(description, null, sometimes))


def moment(description: str = "", null: bool = False, sometimes: bool = False) -> Field:
    return fields.DateTime(**_options(description, null, sometimes))


def card(description: str = "", null: bool = False, sometimes: bool = False) -> Field:
    return fields.String(**_options(description, null, sometimes, pattern=f"^{CARD.pattern.pattern}$"))


def choice(
    choices: Iterable[str], description: str = "", null: bool = False, sometimes: bool = False
) -> Field:
    return fields.String(**_options(description, null, sometimes, enum=list(choices)))


def one(schema: type[Schema], description: str = "", null: bool = False, sometimes: bool = False) -> Field:
    return fields.Nested(schema, **_options(description, null, sometimes))


def many(item: type[Schema] | Field, description: str = "", sometimes: bool = False) -> Field:
    inner = item if isinstance(item, fields.Field) else fields.Nested(item)
    return fields.List(inner, **_options(description, False, sometimes))


def by_name(value: type[Schema] | Field, description: str = "") -> Field:
    inner = value if isinstance(value, fields.Field) else fields.Nested(value)
    return fields.Dict(values=inner, **_options(description, False, False))

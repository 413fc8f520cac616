"""The base classes of all request and response schemas."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple

from marshmallow import EXCLUDE, Schema, ValidationError, fields, post_load, pre_load
from marshmallow.exceptions import SCHEMA

from blackjack.engine.refusal import Flaw, invalid
from blackjack.web.problems import LONGEST_KEY, MOST_FLAWS, pointer_to


class _Unknown(NamedTuple):
    """The key under which an unknown field's error is filed.

    The bare name could clash with the key that marshmallow uses for errors of the whole object.
    """

    name: str
    known: tuple[str, ...]

    def __str__(self) -> str:
        """The advice for the caller.

        It is slow to work out, so this is done only for the errors that are listed.
        """
        if nearest := get_close_matches(self.name[:LONGEST_KEY].lower(), self.known, n=1):
            return f"There is no such field. Did you mean {nearest[0]}?"
        return f"There is no such field. This takes {', '.join(self.known) or 'no fields'}."


class Input(Schema):
    """Refuses unknown fields by name, and takes null for an optional field to mean that it is absent."""

    error_messages = {"type": "Send a JSON object here."}
    keeps_null: tuple[str, ...] = ()

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.allow_none = not field_obj.required
        field_obj.error_messages["required"] = field_obj.error_messages["null"] = "This field is required."

    @pre_load
    def _drop_unlisted(self, data: Any, **_: Any) -> Any:
        """Drops unknown fields beyond those that an error will list.

        The time that marshmallow takes grows with the square of their number.
        """
        if isinstance(data, Mapping) and len(data) > len(self.fields) + MOST_FLAWS:
            return {name: data[name] for name in (*self.fields, *self._unknown_in(data)) if name in data}
        return data

    @post_load
    def _drop_nulls(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        given = {name: value for name, value in data.items() if value is not None or name in self.keeps_null}
        self.check(given)
        return given

    def check(self, given: dict[str, Any]) -> None:
        """Raises `ValidationError` if fields that are each valid do not fit together."""

    def handle_error(self, error: ValidationError, data: Any, *, many: bool, **_: Any) -> None:
        if isinstance(data, Mapping) and isinstance(error.messages, dict):
            unknown = [_Unknown(name, tuple(self.fields)) for name in self._unknown_in(data)]
            # Unknown fields are listed first, since a misspelling is the likely cause of a missing field.
            named = {each: [each] for each in unknown}
            known = {
                name: why for name, why in error.messages.items() if name in self.fields or name not in data
            }
            error.messages = named | known

    def _unknown_in(self, data: Mapping[str, Any]) -> Iterator[str]:
        return islice((name for name in data if name not in self.fields), MOST_FLAWS)


class Query(Input):
    """A schema for a query string, which cannot contain null."""

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        pass


class Output(Schema):
    """Each field is always there unless it says `sometimes`, and later releases may add more."""

    class Meta:
        unknown = EXCLUDE

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = not field_obj.metadata.get("sometimes")


NOTHING = Input()


def validated(schema: Input, given: Any) -> dict[str, Any]:
    try:
        loaded: dict[str, Any] = schema.load(given)
    except ValidationError as error:
        raise invalid(islice(_flaws(error.messages, ""), MOST_FLAWS)) from None
    return loaded


def _flaws(messages: Any, pointer: str) -> Iterator[Flaw]:
    if isinstance(messages, dict):
        for key, inner in messages.items():
            name = key.name if isinstance(key, _Unknown) else key
            yield from _flaws(inner, pointer if key == SCHEMA else pointer_to(pointer, name))
    else:
        yield from (Flaw(pointer, str(message)) for message in messages)

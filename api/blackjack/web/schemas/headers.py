"""The input field for the headers that an operator adds to calls to its servers."""

from typing import Any

from marshmallow import ValidationError, fields

from blackjack.outbound.headers import (
    LONGEST_VALUE,
    MOST_CHARACTERS,
    MOST_HEADERS,
    BadHeader,
    SecretHeaders,
    checked_headers,
)


class Headers(fields.Field[SecretHeaders]):
    def __init__(self, more: str = "") -> None:
        description = (
            f"Up to {MOST_HEADERS} headers to send with each call, such as a gateway's `Authorization`, in "
            f"{MOST_CHARACTERS} ASCII characters. Their values are never shown. They cannot replace the "
            f"service's own, or be one that frames a request, such as `Host`. {more}"
        )
        super().__init__(
            metadata={
                "description": description.strip(),
                "type": "object",
                "maxProperties": MOST_HEADERS,
                "additionalProperties": {"type": "string", "minLength": 1, "maxLength": LONGEST_VALUE},
            }
        )

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> SecretHeaders:
        try:
            return checked_headers(value)
        except BadHeader as bad:
            raise ValidationError({bad.name: [str(bad)]} if bad.name else str(bad)) from None

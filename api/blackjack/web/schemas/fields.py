"""Input fields that take exactly their own JSON type. marshmallow's would turn "10" and 10.9 into 10."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from typing import Any

from marshmallow import ValidationError, fields

from blackjack.engine.money import WALLET_LIMIT
from blackjack.service.core.plain_text import plain_text
from blackjack.web.schemas.names import Form


def _described(description: str, **keywords: Any) -> dict[str, Any]:
    """apispec copies these into the contract."""
    return {"description": description, **keywords} if description else keywords


class Whole(fields.Integer):
    def __init__(self, least: int, most: int, description: str = "", **kwargs: Any) -> None:
        super().__init__(metadata=_described(description, minimum=least, maximum=most), **kwargs)
        self.least, self.most = least, most

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        if type(value) is not int or not self.least <= value <= self.most:
            quotes = ", without quotes" if isinstance(value, str) else ""
            raise ValidationError(f"Give a whole number from {self.least} to {self.most}{quotes}.")
        return value


class Units(Whole):
    def __init__(self, description: str, **kwargs: Any) -> None:
        super().__init__(1, WALLET_LIMIT, description, **kwargs)


class Flag(fields.Boolean):
    def __init__(self, description: str, **kwargs: Any) -> None:
        super().__init__(metadata=_described(description), **kwargs)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Give true or false, without quotes.")
        return value


class Text(fields.String):
    def __init__(self, longest: int, description: str = "", **kwargs: Any) -> None:
        super().__init__(metadata=_described(description, maxLength=longest), **kwargs)
        self.longest = longest

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        if not isinstance(value, str) or len(value) > self.longest:
            raise ValidationError(f"Give a string of up to {self.longest} characters.")
        return value


class DisplayName(Text):
    LONGEST = 40

    def __init__(self, description: str) -> None:
        cleaning = "It is normalised and loses its invisible characters, and must not then be blank."
        super().__init__(self.LONGEST, f"{description} {cleaning}")

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        name = plain_text(super()._deserialize(value))
        if not name:
            raise ValidationError("Give a name with at least one visible character, or leave it out.")
        return name


class Name(fields.String):
    def __init__(self, form: Form, description: str = "", **kwargs: Any) -> None:
        super().__init__(metadata=_described(description, pattern=f"^{form.pattern.pattern}$"), **kwargs)
        self.form = form

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        if not isinstance(value, str) or not self.form.fits(value):
            raise ValidationError(self.form.advice)
        return value


class Choice(fields.String):
    def __init__(self, choices: Iterable[str], description: str = "", **kwargs: Any) -> None:
        self.choices = list(choices)
        super().__init__(metadata=_described(description, enum=self.choices), **kwargs)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        if isinstance(value, str) and value in self.choices:
            return value
        nearest = get_close_matches(str(value)[:50].lower().strip(), self.choices, n=1)
        hint = f" Did you mean {nearest[0]}?" if nearest else ""
        raise ValidationError(f"Choose from: {', '.join(self.choices)}.{hint}")


class Several(fields.List[Any]):
    def __init__(
        self, item: fields.Field[Any], least: int, most: int, description: str = "", **kwargs: Any
    ) -> None:
        super().__init__(item, metadata=_described(description, minItems=least, maxItems=most), **kwargs)
        self.least, self.most = least, most

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> list[Any]:
        # Counted first, so that a huge list is refused without a look at its items.
        if not isinstance(value, list) or not self.least <= len(value) <= self.most:
            size = self.most if self.least == self.most else f"{self.least} to {self.most}"
            raise ValidationError(f"Give a list of {size} items.")
        return super()._deserialize(value, attr, data, **kwargs)


class Metadata(fields.Dict):
    MOST, LONGEST_KEY, LONGEST_VALUE = 20, 40, 500

    def __init__(
        self, use: str = "Only a key may give them, but whoever can read the resource sees them."
    ) -> None:
        description = (
            f"Your own notes: up to {self.MOST} strings, under keys of up to {self.LONGEST_KEY} characters. "
            f"{use}"
        )
        super().__init__(
            values=Text(self.LONGEST_VALUE), metadata=_described(description, maxProperties=self.MOST)
        )

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> dict[str, str]:
        if not isinstance(value, dict) or len(value) > self.MOST:
            raise ValidationError(f"Give an object of up to {self.MOST} strings.")
        for key, text in value.items():
            if not 0 < len(key) <= self.LONGEST_KEY:
                raise ValidationError({key: [f"Use a key of 1 to {self.LONGEST_KEY} characters."]})
            if not isinstance(text, str) or len(text) > self.LONGEST_VALUE:
                raise ValidationError({key: [f"Give a string of up to {self.LONGEST_VALUE} characters."]})
        return value


class Moment(fields.Field[int]):
    """An RFC 3339 time or a UTC day, as milliseconds. As an upper bound, a day means all of it."""

    _FORM = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d))?", re.ASCII)
    _EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
    _MILLISECOND = timedelta(milliseconds=1)
    _LATEST = (datetime.max.replace(tzinfo=UTC) - _EPOCH) // _MILLISECOND

    def __init__(self, description: str, upper_bound: bool = False, **kwargs: Any) -> None:
        super().__init__(metadata=_described(description, type="string"), **kwargs)
        self.upper_bound = upper_bound

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        form = self._FORM.fullmatch(value.upper()) if isinstance(value, str) else None
        try:
            moment = datetime.fromisoformat(form[0] if form else "")
        except ValueError:
            raise ValidationError(
                "Give a UTC day, as 2030-01-31, or a time, as 2030-01-31T18:00:00Z."
            ) from None
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=UTC) + (timedelta(days=1) - self._MILLISECOND) * self.upper_bound
        return max(0, min((moment - self._EPOCH) // self._MILLISECOND, self._LATEST))


class QueryWhole(Whole):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        return super()._deserialize(int(value) if re.fullmatch("[0-9]{1,20}", value) else None)


class QueryText(Text):
    """Free text in a query string. As in a form, and unlike in other parameters, a plus is a space."""


class QueryFlag(Flag):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> bool:
        return super()._deserialize({"true": True, "false": False}.get(value.lower()))

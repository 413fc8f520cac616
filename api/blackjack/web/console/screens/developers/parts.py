"""What the forms of keys, webhooks and wallets share."""

from collections.abc import Sequence
from typing import Any

from flask import render_template, request
from wtforms import Field, SelectMultipleField, TextAreaField
from wtforms.validators import ValidationError

from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.view import View
from blackjack.web.console.forms import Form

OLD_SECRET_GOES_ON = (
    "You will be shown the new secret once. The old one goes on signing beside it for 24 hours, "
    "so give the new one to your server within that time."
)


class Checkboxes(SelectMultipleField):
    """A checkbox for each choice, with its name and its meaning. `developers/form.html` draws them."""


class HeadersField(TextAreaField):
    """Secret headers, one on each line. Once the form is valid, `given` has them as the API wants them."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            "Secret headers",
            description="Optional. They are sent with each call, and never shown again. "
            "Type one on each line, such as “Authorization: Bearer abc123”.",
            render_kw={"rows": 2, "autocomplete": "off", "spellcheck": "false"},
            **kwargs,
        )
        self.given: dict[str, str] = {}

    def pre_validate(self, form: Any) -> None:
        for line in filter(str.strip, (self.data or "").splitlines()):
            name, colon, value = (part.strip() for part in line.partition(":"))
            if not colon:
                raise ValidationError("Type each header as its name, a colon and its value.")
            if name in self.given:
                raise ValidationError("Two lines name the same header. Give it once.")
            self.given[name] = value


class ReceiverForm(Form):
    """The base of forms about an operator's server. Each has `url`, `headers` and `remove_headers`."""

    def field_for(self, pointer: str) -> Field | None:
        """The field for an error. Only the pointer's first part counts, as a header may be named like one."""
        return super().field_for("/".join(pointer.split("/")[:2]))

    def describe_headers(self, names: Sequence[str]) -> None:
        if names:
            self.headers.description += f" Leave it empty to keep {', '.join(names)}, or type them all anew."
        else:
            del self.remove_headers

    def headers_for(self, receiver: View) -> dict[str, str] | None:
        """The new headers, or None to keep them.

        The API drops the headers when the URL changes, so this refuses a new URL until staff retype or remove
        them.
        """
        # After a double click's first request there are no headers, and so no checkbox in the form.
        if self.headers.given or "remove_headers" in request.form:
            given: dict[str, str] = self.headers.given
            return given
        if receiver["header_names"] and self.url.data != receiver["url"]:
            advice = "Secret headers are not sent on to a new URL. Type them again, or tick Remove."
            raise invalid([Flaw("/headers", advice)])
        return None


def show_secret(title: str, secret: str, use: str, back: str) -> str:
    """Shows a new secret in the answer to the POST. A redirect would put it in a URL or a cookie."""
    return render_template("developers/secret.html", title=title, secret=secret, use=use, back=back)

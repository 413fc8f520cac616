"""The base of every form, and the one way in which a form is shown, confirmed and carried out."""

import hashlib
import hmac
import secrets
from collections.abc import Callable, Mapping
from typing import Any

import wtforms
from flask import flash, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from markupsafe import escape
from wtforms import Field, HiddenField
from wtforms.csrf.core import CSRF, CSRFTokenField
from wtforms.validators import ValidationError

from blackjack.engine.refusal import Refusal
from blackjack.web.console import cookies
from blackjack.web.console.refusals import advice_for, as_refusal, status_of
from blackjack.web.responses import EXPECTED_ERRORS

_STALE_FORM = "This page was opened before you last signed in. Check the form, and send it again."


class TiedToCookie(CSRF):
    """A CSRF token derived from a secret cookie, so that any worker can check it with no secret key."""

    def setup_form(self, form: Any) -> Any:
        self._secret = form.csrf_cookie()
        return super().setup_form(form)

    def generate_csrf_token(self, csrf_token_field: CSRFTokenField) -> str:
        return hmac.digest(self._secret.encode(errors="replace"), b"csrf", "sha256").hex()

    def validate_csrf_token(self, form: Any, field: CSRFTokenField) -> None:
        given = (field.data or "").encode(errors="replace")
        if not (self._secret and hmac.compare_digest(given, self.generate_csrf_token(field).encode())):
            raise ValidationError(_STALE_FORM)


class ShowsRefusals(wtforms.Form):
    advice: Mapping[str, str] = {}
    """Words for staff in place of the API's, by a refusal's code or by a pointer such as `/until`."""

    def field_for(self, pointer: str) -> Field | None:
        """The field that an error of the API is about, such as `max_bet` for `/rules/max_bet`."""
        names = reversed(pointer.split("/"))
        return next((self[name] for name in names if name in self), None)

    def show(self, refusal: Refusal) -> None:
        """Puts each of the refusal's errors beside its field, or else above the form."""
        for flaw in refusal.facts.get("errors") or [{"pointer": "", "detail": advice_for(refusal)}]:
            field = self.field_for(flaw["pointer"])
            detail = self.advice.get(flaw["pointer"] or refusal.code, flaw["detail"])
            if field is None or field.flags.hidden:
                self.form_errors.append(detail)
            else:
                field.errors = [*field.errors, detail]


class Form(ShowsRefusals, FlaskForm):  # type: ignore[misc]
    """Name each field as the API does, so that the API's errors are shown beside it."""

    class Meta:
        csrf_class = TiedToCookie

    idempotency_key = HiddenField(default=lambda: secrets.token_hex(16), render_kw={"id": False})

    def csrf_cookie(self) -> str:
        return cookies.session_secret()


def run_form(
    form: Form,
    do: Callable[[], ResponseReturnValue],
    *,
    title: str,
    button: str,
    back: str,
    says: str = "",
    confirm: Callable[[], str | None] | None = None,
    is_final: bool = False,
    template: str = "form.html",
    **context: Any,
) -> ResponseReturnValue:
    """Shows the form, and once it has been sent, calls `do`. A refusal shows it again with what was typed.

    `says` explains above the fields what the form does. `confirm` puts what was typed into a sentence, which
    must be agreed to first. It may give `Markup` for a longer review, or None if there is nothing to ask.
    `is_final` adds that it cannot be undone.
    """
    status, question = 200, None
    if form.validate_on_submit():
        try:
            question = confirm() if confirm else None
            if "edit" in request.form:
                question = None
            elif question is None or request.form.get("confirmed") == _digest_of(question):
                g.idempotency_key = form.idempotency_key.data or secrets.token_hex(16)
                return do()
        except EXPECTED_ERRORS as error:
            refusal = as_refusal(error)
            if refusal.code == "idempotency_key_reused":
                form.idempotency_key.data = secrets.token_hex(16)
            form.show(refusal)
            status, question = status_of(refusal), None
    elif form.is_submitted():
        form.form_errors += form.csrf_token.errors
        status = 403 if form.csrf_token.errors else 422
    words = {"title": title, "button": button, "back": back, "says": says, "is_final": is_final}
    if question:
        return render_template("confirm.html", question=question, mark=_digest_of(question), **words)
    for field in form:
        # Bootstrap-Flask takes a description for HTML.
        field.description = escape(field.description)
    return render_template(template, form=form, asks_first=bool(confirm), **words, **context), status


def done(message: str, url: str, style: str = "success") -> ResponseReturnValue:
    """Goes on to another page, which says what was done. `style` is that of one of Bootstrap's alerts."""
    flash(message, style)
    return redirect(url, 303)


def _digest_of(question: str) -> str:
    """A hash of a confirmation's question, so that a yes counts only for the question that was shown."""
    return hashlib.sha256(question.encode(errors="replace")).hexdigest()

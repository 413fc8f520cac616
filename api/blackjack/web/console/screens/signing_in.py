"""Signing in and out, and picking a time zone."""

import secrets
from collections.abc import Callable
from urllib.parse import quote, unquote
from zoneinfo import available_timezones

from flask import g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from wtforms import PasswordField, SelectField
from wtforms.validators import InputRequired

from blackjack.service.access import console_sessions
from blackjack.service.access.console_sessions import SESSION_SECONDS, Session
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.console import api, cookies
from blackjack.web.console.display import zone
from blackjack.web.console.fields import choices_from
from blackjack.web.console.forms import Form, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.proxies import needs_https

YEAR_SECONDS = 365 * 24 * 60 * 60
ZONES = sorted(available_timezones() - {"Factory", "localtime"})
_SPENT_LINK = "That link has been used, or is over five minutes old. Get a new one, or sign in with a key."


class LinkForm(Form):
    def csrf_cookie(self) -> str:
        secret: str = g.browser
        return secret


class KeyForm(LinkForm):
    key = PasswordField("Your API key", [InputRequired()], description="It starts with sk_live_ or sk_test_.")


class ZoneForm(Form):
    zone = SelectField("Time zone", choices=choices_from({name: name for name in ZONES}))


@page("/sign-in", calls=None, methods=FORM, is_public=True)
def sign_in() -> ResponseReturnValue:
    g.browser = request.cookies.get(cookies.BROWSER) or secrets.token_hex(24)
    link = request.args.get("link", "")
    # A key is typed into the same page when its link has been spent.
    response = make_response(_with_link(link) if link and "key" not in request.form else _with_key())
    if request.method == "GET":
        cookies.set_cookie(response, cookies.BROWSER, g.browser)
    return response


def _with_link(link: str) -> ResponseReturnValue:
    redis = api.runtime().redis
    caller = console_sessions.look_at_link(redis, link)
    if caller is None and request.method == "GET":
        return _with_key(_SPENT_LINK)

    def do() -> Response:
        return _enter(console_sessions.sign_in_with_link(redis, link, g.browser), _SPENT_LINK)

    says = ""
    if caller and caller.key:
        who = f" as {name}" if (name := caller.name or caller.key.name) else ""
        mode = "live" if caller.book.live else "test"
        says = f"This signs you in to {caller.key.operator}'s {mode} data{who}."
    return _form(LinkForm(), do, says)


def _with_key(says: str = "") -> ResponseReturnValue:
    form = KeyForm()

    def do() -> Response:
        session = console_sessions.sign_in_with_key(api.runtime().redis, (form.key.data or "").strip())
        return _enter(session, "That key is unknown, expired or revoked. Check it, or ask for a new one.")

    return _form(form, do, says)


def _form(form: Form, do: Callable[[], Response], says: str) -> ResponseReturnValue:
    if form.is_submitted() and cookies.BROWSER not in request.cookies:
        where = "Open the console over HTTPS, allow" if needs_https() else "Allow"
        raise ServiceRefusal("forbidden", f"Your browser sent no cookie. {where} cookies, and try again.")
    return run_form(form, do, title="Sign in", button="Sign in", back="", says=says)


def _enter(session: Session | None, otherwise: str) -> Response:
    if session is None:
        raise ServiceRefusal("unauthorized", otherwise)
    if g.session and g.session.secret != session.secret:
        console_sessions.sign_out(api.runtime().redis, g.session)
    response = redirect(_next_page(), 303)
    cookies.set_cookie(response, cookies.SESSION, session.secret, SESSION_SECONDS)
    return response


@page("/sign-out", calls=None, methods=FORM)
def sign_out() -> ResponseReturnValue:
    def do() -> Response:
        console_sessions.sign_out(api.runtime().redis, api.session())
        response = redirect(url_for("sign_in"), 303)
        cookies.set_cookie(response, cookies.SESSION, "", 0)
        return response

    says = "This ends your session. Your key goes on working."
    return run_form(Form(), do, title="Sign out", button="Sign out", back=url_for("overview"), says=says)


@page("/time-zone", calls=None, methods=FORM)
def pick_zone() -> ResponseReturnValue:
    form = ZoneForm(zone=zone().key)

    def do() -> Response:
        response = redirect(_next_page(), 303)
        cookies.set_cookie(response, cookies.ZONE, form.zone.data, YEAR_SECONDS)
        return response

    says = "This browser will show and take all times in the zone that you pick."
    return run_form(form, do, title="Time zone", button="Use this zone", back=_next_page(), says=says)


def _next_page() -> str:
    """The page to go to after signing in. It must be the console's, so a link cannot lead elsewhere."""
    wanted, home = request.args.get("next", ""), url_for("overview")
    is_ours = wanted.startswith(home) and ".." not in unquote(wanted.partition("?")[0]).split("/")
    return quote(wanted, safe="/?&=%+:@") if is_ours else home

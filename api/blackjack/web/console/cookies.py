"""The console's cookies. Each is for the console's path alone, and no script can read it."""

from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface
from itsdangerous import URLSafeTimedSerializer
from werkzeug import Response

from blackjack.web.proxies import needs_https

SESSION = "blackjack_session"
"""The secret of a session that Redis keeps."""
BROWSER = "blackjack_browser"
"""A random secret that ties the sign-in form to one browser, before there is a session."""
ZONE = "blackjack_zone"


def session_secret() -> str:
    return request.cookies.get(SESSION, "")


def set_cookie(response: Response, name: str, value: str, seconds: int | None = None) -> None:
    # With `Strict`, a link in a ticket would open the console signed out.
    response.set_cookie(
        name, value, seconds, path=request.script_root, secure=needs_https(), httponly=True, samesite="Lax"
    )


class Notices(SecureCookieSessionInterface):
    """Flask's own session, which here holds only the messages of `flash`.

    It is signed with the session's secret, so the service needs no secret key to be set.
    """

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer | None:
        secret = session_secret()
        return URLSafeTimedSerializer(secret, self.salt, self.serializer) if secret else None

    def get_cookie_name(self, app: Flask) -> str:
        return "blackjack_notices"

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root

    def get_cookie_secure(self, app: Flask) -> bool:
        return needs_https()

    def get_cookie_samesite(self, app: Flask) -> str:
        return "Lax"

"""Where the console is, for code that must not load it."""

CONSOLE = "/console"
UNREAD_BODY = "blackjack.unread_body"
"""In a request's environ: the refusal of a body that could not be read, for the console to show as a page."""


def link_path(secret: str) -> str:
    return f"{CONSOLE}/sign-in?link={secret}"

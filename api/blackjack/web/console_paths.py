"""Where the console is, for code that must not load it."""

CONSOLE = "/console"


def link_path(secret: str) -> str:
    return f"{CONSOLE}/sign-in?link={secret}"

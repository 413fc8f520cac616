"""Where the console is. This imports nothing, so that `serve` can print a link before it loads the app."""

CONSOLE = "/console"


def link_url(service_url: str, secret: str) -> str:
    return f"{service_url}{CONSOLE}/sign-in?link={secret}"

"""The headers that an operator adds to calls to its servers, such as a gateway's `Authorization`."""

import re
from collections.abc import Mapping

import msgspec
from urllib3.util import SKIP_HEADER

MOST_HEADERS = 10
LONGEST_NAME = 64
LONGEST_VALUE = 4096
MOST_CHARACTERS = 6000
"""For all the names and values together. Many servers refuse a request with over 8 KB of headers."""

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_VALUE = re.compile(r"[!-~]([ -~]*[!-~])?")
# Those that the service sends itself, and those that change how a request is framed, routed or answered.
_RESERVED = re.compile(
    r"(content|webhook|proxy)-.*|host|user-agent|accept-encoding|transfer-encoding|te|trailer|connection"
    r"|keep-alive|upgrade|http2-settings|expect"
)


class SecretHeaders(msgspec.Struct, frozen=True, array_like=True):
    """Headers whose values are secrets. It is stored by position."""

    pairs: tuple[tuple[str, str], ...] = ()

    def __repr__(self) -> str:
        return "SecretHeaders(…)"

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> "SecretHeaders":
        return cls(tuple(sorted(headers.items())))

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.pairs]


NO_HEADERS = SecretHeaders()


class BadHeader(ValueError):
    """Its message quotes no value."""

    def __init__(self, advice: str, name: str | None = None) -> None:
        super().__init__(advice)
        self.name = name
        """The header at fault, if it is safe to quote. A malformed name may be a whole header line."""


def checked_headers(given: object) -> SecretHeaders:
    """Raises `BadHeader` unless this is a dictionary of headers that may be sent."""
    if not isinstance(given, dict) or len(given) > MOST_HEADERS:
        raise BadHeader(f"Give an object of up to {MOST_HEADERS} headers, each a name with its value.")
    seen = set()
    for name, value in given.items():
        if len(name) > LONGEST_NAME or not _NAME.fullmatch(name):
            raise BadHeader(f"Name each header with 1 to {LONGEST_NAME} of A-Z a-z 0-9 - _, such as X-Token.")
        # CGI and WSGI servers read an underscore as a hyphen.
        folded = name.lower().replace("_", "-")
        if _RESERVED.fullmatch(folded):
            raise BadHeader(
                "The service sets this header, or it changes how a call is sent. Leave it out.", name
            )
        if folded in seen:
            raise BadHeader("This header is given twice, in two spellings. Give it once.", name)
        seen.add(folded)
        if value == SKIP_HEADER:
            raise BadHeader("The HTTP library reserves this value. Give another.", name)
        if not isinstance(value, str) or len(value) > LONGEST_VALUE or not _VALUE.fullmatch(value):
            raise BadHeader(
                f"Give 1 to {LONGEST_VALUE} printable ASCII characters, with no line break, "
                "and no space at either end.",
                name,
            )
    if sum(len(name) + len(value) for name, value in given.items()) > MOST_CHARACTERS:
        raise BadHeader(f"Give at most {MOST_CHARACTERS} characters in all, or servers may refuse the call.")
    return SecretHeaders.of(given)

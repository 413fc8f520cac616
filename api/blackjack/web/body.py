"""Reads a request's body as JSON, in any Unicode encoding and whatever its Content-Type says."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal, InvalidOperation
from functools import reduce
from io import BytesIO
from itertools import accumulate, islice
from typing import IO, Any, NoReturn

import flask
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wsgi import get_content_length

from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.web.problems import MOST_FLAWS, HttpRefusal, pointer_to

MOST_BYTES = 64 * 1024
MOST_DEPTH = 32
_MOST_DIGITS = 30
_HUGE: int = 10**_MOST_DIGITS

# The closing quote is optional, so that an unclosed string is one match and not a try for each quote in it.
_STRING = re.compile(r'"(?:[^"\\]|\\.?)*+"?', re.DOTALL)
_BRACKET = re.compile(r"[][{}]")
_CONTAINERS = (dict, list, tuple)
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_body(request: flask.Request) -> bytes:
    """Reads through Flask's request, which caches the body, so a hook may have read it first."""
    length = get_content_length(request.environ)
    if length == 0:
        return b""
    try:
        if length and "stream" not in vars(request) and length <= (request.max_content_length or 0):
            # Werkzeug's own stream costs several times as much, and reads once more to find the end.
            request.stream = _read_whole(request.environ["wsgi.input"], length)
        data = request.get_data()
    except RequestEntityTooLarge:
        raise too_large() from None
    except Exception:  # Each server has errors of its own for a body that breaks off.
        raise _malformed("The body could not be read. Check its Content-Length or its chunks.") from None
    if len(data) > MOST_BYTES:
        raise too_large()
    if len(data) < (length or 0):
        raise _malformed("The body is shorter than its Content-Length. Send it whole.")
    return data


def _read_whole(source: IO[bytes], length: int) -> BytesIO:
    """The next `length` bytes, or fewer if the client sends no more."""
    data = bytearray()
    while len(data) < length and (piece := source.read(length - len(data))):
        data += piece
    return BytesIO(data)


def parse_json(data: bytes) -> Any:
    """No body means `{}`. A whole number comes back as an int, however it was written."""
    try:
        return _parse(data, _object) if data else {}
    except _RepeatedKey:
        raise invalid(islice(_repeated_keys(_parse(data, tuple)), MOST_FLAWS)) from None


def _parse(data: bytes, make_object: Callable[[list[tuple[str, Any]]], Any]) -> Any:
    try:
        value = json.loads(
            data,
            object_pairs_hook=make_object,
            parse_int=_whole_number,
            parse_float=_number,
            parse_constant=_constant,
        )
    except UnicodeDecodeError as error:
        raise _malformed(
            f"The body is not UTF-8 or UTF-16, from byte {error.start}. Save it as UTF-8."
        ) from None
    except RecursionError:
        raise _too_deep() from None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            return {}
        raise _not_json(error) from None
    if data.count(b"{") + data.count(b"[") > MOST_DEPTH and _is_too_deep(value):
        raise _too_deep()
    # `json.loads` accepts half of a surrogate pair, escaped or not, though it cannot be stored as UTF-8.
    if (b"\\" in data or not data.isascii()) and _SURROGATE.search(json.dumps(value, ensure_ascii=False)):
        raise _malformed("The body has half of a \\u surrogate pair. Send whole characters.")
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, _CONTAINERS) else []
    for _ in range(MOST_DEPTH):
        level = [child for each in level for child in _children(each) if isinstance(child, _CONTAINERS)]
    return bool(level)


def _children(container: Any) -> Iterable[Any]:
    if isinstance(container, tuple):  # An object, as the pairs that `_repeated_keys` takes.
        return [child for _, child in container]
    return container.values() if isinstance(container, dict) else list(container)


def _not_json(error: json.JSONDecodeError) -> Refusal:
    if _depth(error.doc) > MOST_DEPTH:
        return _too_deep()
    where = f"line {error.lineno}, column {error.colno}"
    return _malformed(
        f"The body is not JSON, at {where}: {error.msg.removesuffix(' at')}. {_advice(error.doc)}"
    )


def _too_deep() -> Refusal:
    return _malformed(f"The body is nested more than {MOST_DEPTH} deep. Send the fields as documented.")


def _depth(text: str) -> int:
    brackets = _BRACKET.findall(_STRING.sub("", text))
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)


def _advice(text: str) -> str:
    outside_strings = _STRING.sub('""', text)
    for pattern, advice in _COMMON_MISTAKES:
        if re.search(pattern, outside_strings):
            return advice
    return 'Send one JSON object, such as {"amount": 1000}.'


_COMMON_MISTAKES = (
    ("```", "Take out the Markdown fence around it."),
    ("[\u201c\u201d\u2018\u2019]", 'Replace the curly quotes with straight ones (").'),
    ("[\u00a0\u200b]", "Replace the invisible or non-breaking spaces with plain ones."),
    (r"//|/\*|#", "Take out the comments."),
    ("'", "Use double quotes, and check that your shell passes them on."),
    (r",\s*[]}]", "Take out the comma before the closing bracket."),
    (r"^\w+=", 'Send JSON, such as {"amount": 1000}, rather than a form.'),
)


class _RepeatedKey(Exception):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise _RepeatedKey
    return fields


def _repeated_keys(value: Any, path: tuple[str | int, ...] = ()) -> Iterator[Flaw]:
    """Here an object is a tuple of pairs, so that no repeat is lost."""
    if isinstance(value, tuple) and len(dict(value)) < len(value):
        for key, times in Counter(key for key, _ in value).items():
            if times > 1:
                pointer = reduce(pointer_to, (*path, key), "")
                yield Flaw(pointer, f"This key is given {times} times. Give it once.")
    for key, child in value if isinstance(value, tuple) else enumerate(value):
        if child and isinstance(child, tuple | list):
            yield from _repeated_keys(child, (*path, key))


def _whole_number(text: str) -> int | float:
    return int(text) if len(text) <= _MOST_DIGITS else _number(text)


def _number(text: str) -> int | float:
    """Exact, so that 1000.0000000000000001 is not 1000. Nothing takes a fraction, so any float will do."""
    try:
        number = Decimal(text)
    except InvalidOperation:
        return 0.5
    if number and number.adjusted() > _MOST_DIGITS:
        return _HUGE if number > 0 else -_HUGE
    return int(number) if number == number.to_integral_value() else 0.5


def _constant(name: str) -> NoReturn:
    raise _malformed(f"{name} is not JSON. Send a whole number.")


def _malformed(detail: str) -> Refusal:
    return HttpRefusal("malformed_request", detail)


def too_large() -> Refusal:
    return HttpRefusal("body_too_large", f"The body is over {MOST_BYTES} bytes. Send less.")

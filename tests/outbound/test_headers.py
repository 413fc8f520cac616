"""Which headers an operator may add to calls."""

import pytest

from blackjack.outbound.headers import BadHeader, checked_headers

RESERVED = (
    *(
        "Host",
        "content-length",
        "Content_Length",
        "TRANSFER-ENCODING",
        "Connection",
        "Upgrade",
        "Expect",
        "TE",
    ),
    *(
        "Content-Type",
        "Content-Encoding",
        "User-Agent",
        "Webhook-Signature",
        "webhook_id",
        "Proxy-Authorization",
    ),
)
MALFORMED = ("", "Host ", "X Token", "X:Token", "X-Token\n", "Jetón", ":authority", "x" * 65)
BAD_VALUES = (
    "",
    " s3cret",
    "s3cret\n",
    "s3cret\rb",
    "s3cret\0",
    "s3crét",
    "s3cret\u2028",
    "s3cret" * 700,
    5,
    None,
)


@pytest.mark.parametrize(
    "given",
    [
        *({name: "s3cret"} for name in (*RESERVED, *MALFORMED)),
        *({"X-Token": value} for value in BAD_VALUES),
        {"X-Token": "s3cret", "x-token": "s3cret"},
        {f"X-{n}": "s3cret" for n in range(11)},
        {f"X-{n}": "s3cret" * 600 for n in range(2)},
    ],
)
def test_a_bad_header_is_refused_without_quoting_its_value(given):
    with pytest.raises(BadHeader) as refused:
        checked_headers(given)
    assert "s3cr" not in repr([refused.value, refused.value.name])


def test_ten_are_taken_and_never_printed():
    given = {"Authorization": "Bearer s3cret" + "x" * 4000} | {f"X-{n}": "a: b" for n in range(9)}
    headers = checked_headers(given)
    assert dict(headers.pairs) == given
    assert "s3cret" not in f"{headers} {headers!r}"

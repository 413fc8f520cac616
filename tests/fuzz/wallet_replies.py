"""All that a wallet sends back, from the status line on, through the real client over a line in memory."""

import json
import unicodedata
from contextlib import closing, suppress
from decimal import Decimal, InvalidOperation
from io import BytesIO
from types import SimpleNamespace
from unittest.mock import patch

from blackjack.outbound import client
from blackjack.outbound.line import Line
from blackjack.outbound.signing import Secrets
from blackjack.service.funding.external import protocol
from blackjack.web.responses import encode_json

SECRET = "hunter2"
SECRETS = Secrets.new()
DEBIT = protocol.Message("debit", "debit_1", {"amount": 1000})


def check(data):
    def dial(*_, **__):
        return Line(SimpleNamespace(send=len, recv_into=BytesIO(data).readinto, close=lambda: None))

    try:
        with patch.object(client, "dial", dial), closing(client.Client(())) as caller:
            reply = protocol.post(caller, f"http://wallet.invalid/{SECRET}", SECRETS, DEBIT, 3600)
        assert reply.status >= 200
        assert len(reply.body) <= client.LONGEST_BODY
        balance = protocol.balance_in(reply, DEBIT.name)
    except protocol.NoAnswer as failure:
        assert SECRET not in str(failure)
        assert str(failure).isprintable()
        return False
    except protocol.Declined as declined:
        assert (reply.status, declined.code) == (402, _json_in(reply)["code"])
        assert not {"Cc", "Cs", "Zl", "Zp"} & {*map(unicodedata.category, declined.detail)}
        assert len(declined.detail) <= protocol.LONGEST_DETAIL
        encode_json([declined.code, declined.detail])
        return True
    given = _json_in(reply)["balance"]
    assert type(given) in (int, Decimal)
    assert (reply.status, type(balance), given) == (200, int, balance)
    assert 0 <= balance < 2**53
    return True


def _json_in(reply):
    """A field that nothing reads may be in any encoding."""
    return json.loads(reply.body.decode(errors="replace"), parse_float=_exact)


def _exact(number):
    """An exponent that is too long for Decimal can only be in a field that nothing reads."""
    with suppress(InvalidOperation):
        return Decimal(number)


def seeds():
    answers = [
        (b"200 OK", {"balance": 99_000, "note": [SECRET, {"a": 1.5}]}),
        (b"200 OK", {"balance": 5000.0}),
        (b"402 Payment Required", {"code": "insufficient_funds"}),
        (b"402 Payment Required", {"code": "closed", "detail": "Your account\nis closed, Zoë."}),
        (b"500 Internal Server Error", {"error": SECRET}),
    ]
    replies = []
    for status, answer in answers:
        head, body = b"HTTP/1.1 %b\r\nContent-Type: application/json\r\n" % status, encode_json(answer)
        replies += [
            head + b"Content-Length: %d\r\n\r\n%b" % (len(body), body),
            head + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n" % (len(body), body),
            b"HTTP/1.1 103 Early Hints\r\n\r\n" + head + b"Connection: close\r\n\r\n" + body,
        ]
    return replies

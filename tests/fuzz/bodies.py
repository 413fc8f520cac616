"""Each route's body and query string, and the file that a RULES argument names.

An input's first byte chooses the parser.
"""

import json
from decimal import Decimal
from functools import partial
from io import BytesIO
from unittest.mock import patch
from urllib.parse import urlencode

import click
import msgspec
from jsonschema_rs import Draft202012Validator

from blackjack.archive.people import as_json
from blackjack.cli import rules_argument
from blackjack.engine.refusal import Refusal
from blackjack.engine.rule_checks import rule_flaws
from blackjack.engine.rules import BUILT_IN
from blackjack.engine.views.rules_text import rules_text
from blackjack.service.play.rulesets import ruleset_view
from blackjack.web import openapi, route
from blackjack.web.body import parse_json
from blackjack.web.problems import document
from blackjack.web.responses import encode_json
from blackjack.web.routes import all_routes
from blackjack.web.schemas.base import NOTHING, validated
from blackjack.web.schemas.fields import Choice, Flag, Moment, Name, Several, Text, Whole

CONTRACT = json.loads(openapi.as_json())
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")


def body(schema, contract, data):
    """What is taken is what the standard library reads, fits the contract, and can be stored and shown."""
    given = parse_json(data)
    taken = validated(schema, given)
    if b"\0" not in data and data.startswith(b"{"):
        assert given == json.loads(data, parse_float=Decimal)
    contract.validate(given)
    assert validated(schema, parse_json(encode_json(given))) == taken
    msgspec.msgpack.encode(taken)
    assert b"\0" not in (as_json(msgspec.to_builtins(taken)) or "").encode()


def query(schema, data):
    for name, value in route._query(schema, data.decode("latin-1")).items():
        field = schema.fields[name]
        assert not isinstance(field, Whole) or field.least <= value <= field.most
        assert not isinstance(field, Moment) or 0 <= value < 253_402_300_800_000
        # PostgreSQL refuses a NUL. Free text here is an id, and the archive seeks none that has one.
        assert not isinstance(value, str) or b"\0" not in value.encode() or isinstance(field, Text)


def rules_file(data):
    with patch.object(click, "open_file", lambda *_: BytesIO(data)):
        rules = rules_argument._find_rules(None, None, "rules.json")
    assert not rule_flaws(rules)
    assert rules_text(rules)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(rules), type=type(rules)) == rules


def check(data):
    try:
        PARSERS[int.from_bytes(data[:1]) % len(PARSERS)][0](data[1:])
    except Refusal as refusal:
        assert refusal.code in ("malformed_request", "validation_failed")
        assert len(encode_json(document(refusal.code, refusal.detail, **refusal.facts))) <= 16 * 1024
        return False
    except click.ClickException as error:
        assert all(line.isprintable() for line in error.message.split("\n"))
        return False
    return True


def _example(field):
    match field:
        case Several():
            return [_example(field.inner)] * max(field.least, 1)
        case Whole():
            return field.most
        case Choice():
            return field.choices[-1]
        case Name():
            return field.form.example
        case Flag():
            return True
        case Moment():
            return "2030-01-31T18:00:00.5+01:00"
    if hasattr(field, "schema"):
        return {name: _example(inner) for name, inner in field.schema.fields.items()}
    return {"é": "x"} if hasattr(field, "value_field") else "é"


def _parsers():
    """Each with its seeds: the contract's example, and that with each field in turn."""
    for each in all_routes():
        schema, example = each.contract.body, each.contract.example or {}
        if schema is not NOTHING:
            operation = CONTRACT["paths"][each.path][each.method.lower()]
            form = operation["requestBody"]["content"]["application/json"]["schema"]
            contract = Draft202012Validator(form | {"components": CONTRACT["components"]})
            saved = [json.dumps(example, indent=1).encode(encoding) for encoding in ENCODINGS]
            fuller = [encode_json(example | {name: _example(field)}) for name, field in schema.fields.items()]
            yield partial(body, schema, contract), saved + fuller
        if (schema := each.contract.query) is not NOTHING:
            pairs = [(field.data_key or name, _example(field)) for name, field in schema.fields.items()]
            yield partial(query, schema), [urlencode(some).encode() for some in (pairs, *zip(pairs))]
    whole = [ruleset_view(id, rules, archived=False)["rules"] for id, rules in BUILT_IN.items()]
    yield rules_file, [*map(encode_json, whole), b'{"base": "friends", "rules": {"decks": 2}}']


PARSERS = list(_parsers())


def seeds():
    return [bytes([number]) + data for number, (_, examples) in enumerate(PARSERS) for data in examples]

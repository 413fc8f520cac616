"""The parts of the contract that operations share."""

from inspect import cleandoc
from typing import Any, NamedTuple

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema, fields

from blackjack import __version__
from blackjack.web.openapi.examples import examples
from blackjack.web.route import LONGEST_IDEMPOTENCY_KEY
from blackjack.web.schemas.history.feed import FEED_SCHEMAS, AnyFeedEvent
from blackjack.web.schemas.names import (
    ANY_RULESET_ID,
    CURRENCY,
    GAME_ID,
    PLAYER_ID,
    REFERENCE,
    Form,
)
from blackjack.web.schemas.play.events import EVENT_SCHEMAS, AnyEvent

_INTRODUCTION = """\
Casino blackjack, and a social table where the bank passes from player to player.

- **Callers.** Your server uses its secret key, and plays on someone's behalf by naming them in `Player-Id`.
  An app uses a player token, which expires. Test and live data are separate worlds.
- **Money** is an integer count of units. The built-in rule sets count 100 to a chip.
- **Cards** are rank then suit: `AS`, `TD`, `9C`. A card hidden from you is `null`.
- **Bodies** are JSON of up to 64 KiB, whatever the `Content-Type`. No body means `{}`, and `null` for an
  optional field means that it is absent. Unknown and repeated fields are refused, and so is nesting more
  than 32 levels deep. `1000.0` is a whole number, but `"1000"` is not.
- **Retries.** Send an `Idempotency-Key` with every POST and PATCH. After a 503 or a lost connection, send
  the same request with the same key: it takes effect once.
- **Rate limits** apply to each player across all their tokens, and not to keys. They count requests a minute,
  open requests and streams, new tables, changes of seat, rounds opened without playing, and the bytes stored
  each UTC day to recognise retries. A request over a limit returns 429 `rate_limited` with `Retry-After`. A
  long poll counts as open for its whole `wait`, even if its client has gone. Some routes list further limits.
- **A client needs no rule.** `you.actions` is exactly what would be accepted, and `events` what to animate.
- **Responses may gain** fields, enum values and event types.

**A first round.** Create a round with `{"amount": 1000, "deal": true}`. While its `you.actions` is not empty,
send `insure` or `act`. Every answer is the whole round.

Every error is a `Problem` with a stable `code`. Each operation lists the codes that it can give. Only a
request that is not valid HTTP, or whose URL or headers are too long, gets an HTML page from the web server.
The request line and each header may have 8,190 bytes, and a request may have 100 headers.

If several errors apply, you get the first of these: bad credentials, a malformed body, a reused idempotency
key, `not_found`, `not_seated`, `stale_turn`, `wrong_phase`, `not_your_turn`, `action_not_allowed`, a bet
outside the rule set's limits, `insufficient_funds`, `loss_limit`, `balance_limit`, `bank_cannot_cover`.
"""


class PathParameter(NamedTuple):
    component: str
    name: str
    description: str
    form: Form | None = None


# By the part of the path that comes before it.
PATH_PARAMETERS = {
    "rounds": PathParameter("RoundId", "id", "A round's `id`."),
    "tables": PathParameter("TableId", "id", "A table's `id`."),
    "players": PathParameter("PlayerId", "id", "Your own id for the player.", PLAYER_ID),
    "rulesets": PathParameter(
        "RulesetId", "id", "`classic`, `friends`, one of your own, or a game's `ruleset`.", ANY_RULESET_ID
    ),
    "games": PathParameter("GameId", "id", "Your own id for the game.", GAME_ID),
    "wallets": PathParameter("Currency", "currency", "The currency that the wallet holds.", CURRENCY),
    "keys": PathParameter("KeyId", "id", "A key's `id`, which is not its secret."),
    "webhooks": PathParameter("WebhookId", "id", "A webhook's `id`."),
    "transfers": PathParameter("Reference", "reference", "Your own reference for the transfer.", REFERENCE),
}


def schema_reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


class _Plugin(MarshmallowPlugin):
    def schema_helper(self, name: str, definition: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        described = super().schema_helper(name, definition, **kwargs)  # type: ignore[no-untyped-call]
        if (schema := kwargs.get("schema")) and (
            docstring := (schema if isinstance(schema, type) else type(schema)).__doc__
        ):
            described["description"] = cleandoc(docstring)
        return described


def new_spec() -> APISpec:
    plugin = _Plugin()
    spec = APISpec(
        title="blackjack-service",
        version=__version__,
        openapi_version="3.1.0",
        info={"description": _INTRODUCTION},
        servers=[{"url": "/"}],
        security=[{"key": []}, {"token": []}],
        plugins=[plugin],
    )
    assert plugin.converter is not None
    plugin.converter.add_attribute_function(_what_apispec_lacks)  # type: ignore[no-untyped-call]
    _add_union(spec, "Event", "Something that happened, as you could see it then.", EVENT_SCHEMAS)
    _add_union(spec, "FeedEvent", "Something that happened in your book, and who did it.", FEED_SCHEMAS)
    _add_credentials(spec)
    _add_headers(spec)
    _add_path_parameters(spec)
    for name, example in examples().items():
        spec.components.example(name, {"value": example})
    return spec


def _what_apispec_lacks(_: Any, field: fields.Field[Any], ret: dict[str, Any], **__: Any) -> dict[str, Any]:
    if isinstance(field, AnyEvent):
        return schema_reference("Event")
    if isinstance(field, AnyFeedEvent):
        return schema_reference("FeedEvent")
    if field.allow_none and "enum" in ret:
        return {"enum": [*ret["enum"], None]}
    if "maximum" in ret and ret["maximum"] < 2**31:
        return {}
    # Sums of money pass 32 bits, which is all that some generators give a plain integer.
    return {"format": "int64"} if isinstance(field, fields.Integer) else {}


def _add_union(spec: APISpec, name: str, description: str, by_type: dict[str, type[Schema]]) -> None:
    references = {type: schema_reference(schema.__name__) for type, schema in by_type.items()}
    union = {
        "description": f"{description} Skip a type that you do not know.",
        "oneOf": list(references.values()),
        "discriminator": {
            "propertyName": "type",
            "mapping": {t: ref["$ref"] for t, ref in references.items()},
        },
    }
    spec.components.schema(name, union)
    for schema in by_type.values():
        spec.components.schema(schema.__name__, schema=schema)


def _add_credentials(spec: APISpec) -> None:
    for name, description in (
        ("key", "An operator's `sk_test_…` or `sk_live_…` key. Keep it on your backend."),
        ("token", "A player's `pt_…` token."),
    ):
        spec.components.security_scheme(
            name, {"type": "http", "scheme": "bearer", "description": description}
        )


def _add_path_parameters(spec: APISpec) -> None:
    for component, name, description, form in PATH_PARAMETERS.values():
        limits: dict[str, Any] = {"minLength": 1}
        if form:
            limits = {"pattern": f"^{form.pattern.pattern}$", "examples": [form.example]}
        schema = {"type": "string", **limits}
        spec.components.parameter(
            component, "path", {"name": name, "description": description, "schema": schema}
        )


def _add_headers(spec: APISpec) -> None:
    player = {"type": "string", "pattern": f"^{PLAYER_ID.pattern.pattern}$"}
    key = {"type": "string", "minLength": 1, "maxLength": LONGEST_IDEMPOTENCY_KEY}
    for name, schema, description in (
        ("Player-Id", player, "With a key, the player to act for. A token needs none."),
        (
            "Idempotency-Key",
            key,
            "For at least 24 hours, a retry with the same key changes nothing. It returns the first status "
            "code, the resource as it is now, and every event since the first request. Keys are separate "
            "for each operator, mode and player. A request that returned a 4xx does not use up its key. "
            "A different request with the same key returns `idempotency_key_reused`, but reuse in another "
            "round may go unnoticed. A retry for a round that has left Redis returns 503 while the "
            "archive's database is down.",
        ),
    ):
        spec.components.parameter(
            name, "header", {"name": name, "description": description, "schema": schema}
        )
    for name, type, description in (
        ("Request-Id", "string", "Quote it when you report a problem."),
        ("Idempotent-Replayed", "string", "`true` if this repeats an earlier request with the same key."),
        ("Ledger-Rewinds", "integer", "The page's `rewinds`, for which CSV has no other place."),
        ("Next-Cursor", "string", "The page's `next_cursor`, for which CSV has no other place."),
        ("Retry-After", "integer", "Seconds to wait before you try again."),
    ):
        spec.components.header(name, {"description": description, "schema": {"type": type}})

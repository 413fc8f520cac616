"""A client made from a released contract must go on working. Each lies in its release's golden set."""

import copy
import re

import pytest
import yaml

from tests.store.golden.samples import CONTRACTS
from tests.support.contract import CONTRACT

# A strict client raises on these, so each must come only with a feature that is new too.
# docs/integrating/clients.md says when to generate such a client again.
NEW_VALUES = {
    *(
        "game_disabled",
        "game_changed",
        "game_exists",
        "version_conflict",
        "too_many_games",
        "too_many_versions",
    ),
    "paused",
    *("charlie", "even_money", "early", "early_no_ace", "lucky_lucky", "hmac-sha256-discards-v1"),
    *("loss_limit", "player_excluded", "too_many_bans", "too_many_webhooks", "archive_required"),
    *("currency_in_use", "external_wallet", "wallet_refused"),
    *("player_erasing", "player_has_money", "player_in_play"),
    *("support", "keys", "too_many_keys", "updated", "webhook.test"),
    "price_changed",
    *("wallet.refunded", "lost", "restored"),
    *("tournament_not_started", "tournament_ended", "not_entered", "disqualified", "no_rounds_left"),
    *("tournament_exists", "too_many_tournaments", "tournament_full", "buy_in", "prize"),
    *("tournament.created", "tournament.joined", "tournament.disqualified", "tournament.prize_paid"),
    *("tournament.finished", "tournament.cancelled", "tournament.refunded"),
    *("no_free_bets_left", "too_many_free_bets", "free_bet.granted", "free_bet.revoked"),
    *("adjustment", "adjustment.created"),
}
# These come only in place of an event whose record is damaged. The changelog has the upgrade step.
# `webhook.test` comes only when it is asked for.
# `table.updated` comes only once the operator has changed a table, or its game.
NEW_EVENTS = {"table.updated", "webhook.test", "round.damaged", "transfer.damaged"}
NEW_EVENTS |= {"table.invite_replaced", "maintenance.started", "maintenance.ended", "adjustment.created"}
NEW_EVENTS |= {"game.created", "game.updated"}
NEW_EVENTS |= {"free_bet.settled", "free_bet.granted", "free_bet.revoked"}
# These come only after Redis has gone back, or has been rebuilt.
NEW_EVENTS |= {"player.reapplied", "key.reapplied", "wallet.refunded", "book.rebuilt"}
NEW_EVENTS |= {"tournament.created", "tournament.joined", "tournament.disqualified", "tournament.prize_paid"}
NEW_EVENTS |= {"tournament.finished", "tournament.cancelled", "tournament.refunded"}
_PROSE = {"description", "summary", "example", "examples"}
_NOT_FOR_CLIENTS = {"security"}
_CEILINGS = {"maximum", "maxLength", "maxItems", "maxProperties"}
_FLOORS = {"minimum", "minLength", "minItems", "minProperties"}


class Comparison:
    """Any difference is a break, unless it is of a kind that is known to be safe."""

    def __init__(self, then, now):
        self._then, self._now, self._seen = then, now, set()

    def breaks(self):
        return sorted(self._compare(self._then["paths"], self._now["paths"], "", sent=False))

    def _compare(self, then, now, at, sent):
        """`sent` says that a client sends this part, and does not read it."""
        if not (isinstance(then, dict) and isinstance(now, dict)):
            if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
                for pair in zip(then, now, strict=True):
                    yield from self._compare(*pair, at, sent)
            elif then != now:
                yield f"{at} was {then}"
            return
        if "$ref" in then:
            if (pair := (then["$ref"], now.get("$ref"), sent)) in self._seen:
                return
            self._seen.add(pair)
            at = then["$ref"].rpartition("/")[2]
        then, now = _followed(self._then, then), _followed(self._now, now)
        if "discriminator" in then and "discriminator" in now:
            now = _without_new_events(then, now)
        for key in {*then, *now} - _PROSE - _NOT_FOR_CLIENTS:
            yield from self._compare_part(key, then.get(key), now.get(key), f"{at} {key}", sent)

    def _compare_part(self, key, then, now, at, sent):
        if key in ("properties", "responses", "headers", "mapping"):
            yield from self._compare_named(then or {}, now or {}, at, sent)
            if key == "responses":
                yield from self._compare_codes(then, now, at)
        elif key == "content" and then and now and not sent:
            # A new form of an answer, such as CSV, is sent only to a client that asks for it.
            yield from self._compare_named(then, now, at, sent)
        elif key == "parameters":
            then, now = _by_name(self._then, then), _by_name(self._now, now)
            yield from self._compare_named(then, now, at, sent=True)
            yield from (f"{at} needs {name}" for name in now.keys() - then if now[name].get("required"))
        elif key == "required" and isinstance(then or now, list):
            then, now = set(then or ()), set(now or ())
            yield from (f"{at} has changed for {name}" for name in (now - then if sent else then - now))
        elif key == "enum" and then and now:
            yield from (f"{at} has lost {value}" for value in set(then) - set(now))
            yield from (f"{at} has gained {value}" for value in set(now) - set(then) - NEW_VALUES if not sent)
        elif sent and key == "pattern" and then and now and _only_adds_an_optional_end(then, now):
            pass
        elif sent and key in _CEILINGS | _FLOORS:
            if now is not None and (then is None or (now < then if key in _CEILINGS else now > then)):
                yield f"{at} is tighter"
        elif not (then is None and _is_a_route(key)):
            yield from self._compare(then, now, at, sent or key == "requestBody")

    def _compare_named(self, then, now, at, sent):
        for name in then:
            if name in now:
                yield from self._compare(then[name], now[name], f"{at} {name}", sent)
            else:
                yield f"{at} has lost {name}"

    def _compare_codes(self, then, now, at):
        for status in then.keys() & now.keys():
            lost = _codes(self._then, then[status]) - _codes(self._now, now[status])
            yield from (f"{at} {status} has lost {code}" for code in lost)
        for status in now.keys() - then.keys():
            if not set() < _codes(self._now, now[status]) <= NEW_VALUES:
                yield f"{at} has gained {status}"


def _only_adds_an_optional_end(then, now):
    return re.fullmatch(re.escape(then.removesuffix("$")) + r"\([^()]*\)\?\$", now)


def _followed(contract, part):
    if "$ref" not in part:
        return part
    kind, name = part["$ref"].split("/")[2:]
    return contract["components"][kind][name] | {key: part[key] for key in part if key != "$ref"}


def _without_new_events(then, now):
    earlier, mapping = then["discriminator"]["mapping"], now["discriminator"]["mapping"]
    added = {mapping[type] for type in NEW_EVENTS & (mapping.keys() - earlier.keys())}
    return now | {"oneOf": [each for each in now["oneOf"] if each.get("$ref") not in added]}


def _by_name(contract, parameters):
    return {each["name"]: each for each in (_followed(contract, each) for each in parameters or ())}


def _codes(contract, response):
    return set(re.findall(r"`(\w+)`:", _followed(contract, response)["description"]))


def _is_a_route(key):
    return key.startswith("/") or key in ("get", "post", "patch", "delete")


@pytest.mark.parametrize("file", CONTRACTS, ids=lambda file: file.parent.name)
def test_todays_contract_keeps_a_released_one(file):
    assert Comparison(yaml.safe_load(file.read_text()), CONTRACT).breaks() == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda paths, schemas: paths.pop("/v1/me"),
        lambda paths, schemas: paths["/v1/rounds"].pop("get"),
        lambda paths, schemas: paths["/v1/rounds"]["get"].update(operationId="another"),
        lambda paths, schemas: paths["/v1/rounds"]["get"]["parameters"].pop(0),
        lambda paths, schemas: paths["/v1/rounds"]["get"]["parameters"].append(
            {"name": "x", "required": True}
        ),
        lambda paths, schemas: paths["/v1/rounds"]["get"]["responses"].update({"202": {"description": "OK"}}),
        lambda paths, schemas: paths["/v1/rounds"]["post"]["responses"].update({"409": {"description": ""}}),
        lambda paths, schemas: paths["/v1/ledger"]["get"]["responses"]["200"]["content"].pop("text/csv"),
        lambda paths, schemas: schemas["Round"]["properties"].pop("hands"),
        lambda paths, schemas: schemas["Round"]["properties"]["id"].update(type=["string", "null"]),
        lambda paths, schemas: schemas["Round"]["required"].remove("id"),
        lambda paths, schemas: schemas["RoundStatus"]["enum"].append("frozen"),
        lambda paths, schemas: schemas["Action"]["enum"].remove("split"),
        lambda paths, schemas: schemas["Event"]["oneOf"].append({"type": "object"}),
        lambda paths, schemas: schemas["ActRequest"]["required"].append("turn"),
        lambda paths, schemas: schemas["BetRequest"]["properties"]["side_bets"].update(maxItems=1),
    ],
)
def test_the_comparison_can_fail(spoil):
    spoilt = copy.deepcopy(CONTRACT)
    spoil(spoilt["paths"], spoilt["components"]["schemas"])
    assert len(Comparison(CONTRACT, spoilt).breaks()) >= 1

"""Schemas of players, their tokens and their transfers, and of the demo's guests."""

import re
from typing import Any

from marshmallow import ValidationError

from blackjack.service.play.games import MOST_GAMES
from blackjack.web.schemas.base import Input, Output, Query
from blackjack.web.schemas.fields import (
    Choice,
    DisplayName,
    Flag,
    Metadata,
    Name,
    QueryFlag,
    Several,
    Text,
    Units,
    Whole,
)
from blackjack.web.schemas.money.protection import LossLimits, Suspension
from blackjack.web.schemas.names import CURRENCY, GAME_ID, PLAYER_ID, REFERENCE, RULESET_ID, Form
from blackjack.web.schemas.play.tables import BANKS
from blackjack.web.schemas.shown import by_name, choice, flag, many, moment, one, text, whole

DIRECTIONS = ("in", "out")


class Balance(Output):
    available = whole()
    in_play = whole("Held by open rounds, as stakes or as a banker's cover, and by tournaments as buy-ins.")
    owed = whole(
        "Only with an external wallet: the credits, and the rollbacks of debits that it confirmed, "
        "which it has yet to accept.",
        sometimes=True,
    )
    stale = flag(
        "Only with an external wallet: it was not asked, or gave no answer, "
        "so `available` is the last known balance.",
        sometimes=True,
    )


class Player(Output):
    id = text()
    livemode = flag()
    balances = by_name(Balance, "By currency, in units.")
    next_server_seed_hash = text("For their next solo round.")
    suspension = one(Suspension, "Of a suspension and an exclusion, whichever ends later.", null=True)
    exclusion = one(Suspension, "Shown even while a longer suspension stands beside it.", null=True)
    limits = by_name(LossLimits, "By currency, for those in which they have any.")
    invited_to = many(
        text(), "The last 50 private tables that let them in. Only the operator sees it.", sometimes=True
    )
    banned_from = many(
        text(), "Tables, each with its overflow tables. Only the operator sees it.", sometimes=True
    )
    erase_after = moment(
        "Only for a player who is being erased, or the alias of one who has been.", sometimes=True
    )


class LookQuery(Query):
    create = QueryFlag("Whether to create a player who is unknown. True by default.")
    ask_wallets = QueryFlag("With `false`, external wallets are not asked, and their balances are `stale`.")


class ExportQuery(Query):
    full = QueryFlag(
        "Also gives other players' ids and client seeds, the metadata of tables' rounds, and your reasons. "
        "That is for your own use, not the player's. False by default."
    )


class Erasure(Output):
    id = text()
    alias = text("What will stand in place of the id.")
    erase_after = moment("It is carried out soon after this, once their history has left Redis.")


class CreateTokenRequest(Input):
    expires_in = Whole(1, 86_400, "In seconds. 1800 by default.")
    games = Several(
        Name(GAME_ID),
        0,
        MOST_GAMES,
        "The only games that it may list and play, in the order of its lobby. Each must exist. "
        "It takes the place of `rulesets`, `currencies` and `banks`.",
    )
    rulesets = Several(
        Name(RULESET_ID),
        0,
        100,
        "The only rule sets that it may list and play. Each must exist. It then plays no game. "
        "In live mode give this or `games`.",
    )
    currencies = Several(Name(CURRENCY), 0, 100, "The only currencies that it may list and play for.")
    banks = Several(
        Choice(BANKS), 1, 2, "Who may bank the games that it lists and plays. Solo rounds are the house's."
    )
    hints = Flag("Whether it may ask for hints. True by default.")
    display_name = DisplayName("The player's name at tables, whatever they send on joining.")
    session = Text(255, "Your own string, which your wallet is sent with this token's stakes.")

    def check(self, given: dict[str, Any]) -> None:
        for name in ("rulesets", "currencies", "banks"):
            if name in given and "games" in given:
                raise ValidationError(
                    f"Each game has its own rules, currency and bank. Leave out {name}.", name
                )


class Token(Output):
    token = text("Shown only this once.")
    player = text()
    expires_at = moment()


class Access(Output):
    expires_at = moment("Null for a key.", null=True)
    expires_in = whole("In seconds from now, for a device whose clock is wrong.", null=True)
    games = many(text(), "The only ones that it is for. Absent if it was not given any.", sometimes=True)
    rulesets = many(text(), "The only ones that it is for. Absent if any will do.", sometimes=True)
    currencies = many(text(), "The only ones that it is for. Absent if any will do.", sometimes=True)
    banks = many(choice(BANKS), "Who may bank its games. Absent if either will do.", sometimes=True)
    hints = flag("Whether it may ask for hints.")
    display_name = text("The name that it sits down under. Null if the player chooses.", null=True)


class CreateTransferRequest(Input):
    reference = Name(REFERENCE, "Your own id for it. It works once, for ever.", required=True)
    player = Name(PLAYER_ID, required=True)
    direction = Choice(DIRECTIONS, "Into or out of the player's wallet.", required=True)
    amount = Units("In units.", required=True)
    currency = Name(CURRENCY, "`PLAY` by default.")
    metadata = Metadata()


class Transfer(Output):
    reference = text()
    livemode = flag()
    player = text()
    direction = choice(DIRECTIONS)
    amount = whole()
    currency = text()
    metadata = by_name(text())
    balance_after = whole("What was available to the player right after it.")
    created_at = moment()


GUEST_PASS = Form(
    re.compile("gp_[0-9a-f]{40}"), "Send a guest_pass that you were given, or none.", "gp_" + "0a" * 20
)


class GuestRequest(Input):
    guest_pass = Name(GUEST_PASS, "From an earlier answer, to go on as that guest.")


class Guest(Token):
    guest_pass = text("Keep it secret. It gets a new token for this guest when this one has expired.")

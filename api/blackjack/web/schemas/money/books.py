"""Schemas of the ledger and the daily summary."""

from typing import Any, get_args

from marshmallow import ValidationError

from blackjack.engine.money import MovementKind
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.fields import Choice, Name, QueryWhole, Text
from blackjack.web.schemas.names import PLAYER_ID
from blackjack.web.schemas.paging import AfterQuery, OrderedPeriodQuery, PeriodQuery
from blackjack.web.schemas.shown import by_name, choice, many, moment, text, whole

_ACCOUNT = "`outside`, `house`, `player:ID` or `round:ID`."


class _LedgerFilters(AfterQuery, PeriodQuery):
    player = Name(PLAYER_ID, "Only what went into or out of this player's wallet.")
    round = Text(200, "Only this round's rows, or those of this entry in a tournament.")


class LedgerExportQuery(_LedgerFilters, OrderedPeriodQuery):
    pass


class LedgerQuery(_LedgerFilters):
    limit = QueryWhole(1, 200, "How many at most. 50 by default.")
    order = Choice(
        ("asc", "desc"),
        "`desc` gives one player's rows newest first, and `after` then gives older ones. It needs `player`, "
        "and takes no `round`. `asc` by default.",
    )

    def check(self, given: dict[str, Any]) -> None:
        super().check(given)
        if given.get("order") == "desc" and ("player" not in given or "round" in given):
            raise ValidationError("With order=desc, give player and leave out round.", "order")


# `from` is a keyword, so the fields cannot be written as a class's.
LEDGER_COLUMNS = {
    "seq": whole("Counts from 1 with no gap."),
    "at": moment("Never earlier than that of the row before."),
    "kind": choice(get_args(MovementKind)),
    "from": text(_ACCOUNT),
    "to": text(_ACCOUNT),
    "amount": whole("In units. Always positive."),
    "currency": text(),
    "player": text("Whose wallet it moved. Null for `house`.", null=True),
    "balance_after": whole("What was available in that wallet right after it.", null=True),
    "round": text("A round's id, or for a buy-in, its prize or its refund, the entry's: `ent_…`.", null=True),
    "reference": text(
        "An adjustment's own. For a deposit or a withdrawal: the transfer's, or with a `round` the id of a "
        "call to your wallet.",
        null=True,
    ),
}
LedgerRow = type("LedgerRow", (Output,), dict(LEDGER_COLUMNS))


class Ledger(Output):
    data = many(
        LedgerRow,
        "Oldest first, unless `order` is `desc`. Fewer than `limit` means that there are no more yet.",
    )
    rewinds = whole(
        "How often the archive has seen Redis go back. If it rises, rows that you have may be gone, "
        "and their `seq` used again."
    )


class LedgerExport(Output):
    rewinds = whole("As in a page of the ledger. It was the same throughout the export.")
    data = many(LedgerRow, "Oldest first, up to the last row that there was when you asked.")


class PlaySummary(Output):
    rounds = whole("Those that were settled. A void round and a round of a free bet do not count.")
    staked = whole("On hands, side bets and insurance. A banker's cover is no stake.")
    returned = whole("What came back on those stakes, the stakes included.")
    adjustments = whole("What the house paid to compensate players. It counts on the day that it was paid.")
    free_bet_cost = whole("What free stakes won. It is no part of `returned`.")
    tournament_buy_ins = whole("A buy-in counts when its tournament pays out. A refunded one never does.")
    tournament_prizes = whole()
    house_net = whole(
        "`staked` less `returned` where the house banked, plus any rake and `tournament_buy_ins`, less "
        "`adjustments`, `free_bet_cost` and `tournament_prizes`."
    )


class DaySummary(PlaySummary):
    day = text("A UTC day, as 2030-01-31.")
    currency = text()
    deposits = whole("Transfers in. Debits of your own wallet do not count.")
    withdrawals = whole("Transfers out. Credits to your own wallet do not count.")
    grants = whole("Test money given to new players, and to the sandbox's bots.")
    by_ruleset = by_name(PlaySummary, "By the rule set's id.")


class Summary(Output):
    data = many(DaySummary, "Oldest first. A day on which no money moved is left out.")

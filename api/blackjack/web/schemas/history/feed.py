"""Schemas of the feed, with one for each type of event."""

from typing import Any, get_args

from marshmallow import Schema, ValidationError, fields

from blackjack.engine.events import LeaveReason
from blackjack.engine.round import Status
from blackjack.service.history.events import webhooks
from blackjack.service.money import wallets
from blackjack.service.reports.periods import require_in_order
from blackjack.store.external_wallets.calls import RollbackReason
from blackjack.store.format.records import Scope
from blackjack.store.outbox.table_events import LASTING_FIELDS
from blackjack.web.schemas.actor import FeedActor
from blackjack.web.schemas.base import Output, Query
from blackjack.web.schemas.fields import Choice, DisplayName, Moment, Name, QueryText, QueryWhole
from blackjack.web.schemas.money.adjustments import Adjustment
from blackjack.web.schemas.money.free_bets import FreeBets
from blackjack.web.schemas.money.players import Transfer
from blackjack.web.schemas.money.protection import LossLimits, Suspension
from blackjack.web.schemas.names import KEY_ID, PLAYER_ID
from blackjack.web.schemas.paging import LARGEST_SEQ
from blackjack.web.schemas.play.games import Game
from blackjack.web.schemas.play.rounds import Round
from blackjack.web.schemas.play.rules import Ruleset
from blackjack.web.schemas.play.tables import Table
from blackjack.web.schemas.play.tournaments import TournamentSummary
from blackjack.web.schemas.shown import Field, choice, flag, many, moment, one, text, whole

FEED_SCHEMAS: dict[str, type[Schema]] = {}


class AnyFeedEvent(fields.Field[Any]):
    """Stands for the union of all the feed's events."""


def _event(name: str, description: str, data: type[Schema] | None = None, /, **own: Field) -> None:
    """Declares a type of feed event. Its `data` is the given schema, or else one made of the given fields."""
    title = "Feed" + name.replace("_", ".").title().replace(".", "")
    envelope = {
        "id": text("The same if the event ever comes again."),
        "seq": whole("It rises, with gaps, and is never used again."),
        "type": choice([name]),
        "at": moment("When it happened."),
        "livemode": flag(),
        "actor": one(FeedActor),
        "data": one(data or type(f"{title}Data", (Output,), own)),
    }
    FEED_SCHEMAS[name] = type(title, (Output,), {**envelope, "__doc__": description})


FeedTable = type(
    "FeedTable", (Output,), {name: field for name, field in Table().fields.items() if name in LASTING_FIELDS}
)


class FeedSuspension(Suspension):
    player = text()
    reason = text("Null once the player is erased.", null=True)


class FeedKey(Output):
    id = text()
    name = text(null=True)
    scopes = many(choice(get_args(Scope)))
    created_at = moment()
    expires_at = moment("Absent from events before release 1.2.", null=True, sometimes=True)
    revoked_at = moment(null=True)


class WebhookState(Output):
    id = text()
    livemode = flag()
    url = text()
    types = fields.List(
        text(), allow_none=True, metadata={"description": "The types of event that it gets. Null for all."}
    )
    max_batch = whole()
    status = choice(get_args(webhooks.Status), "`paused` by you, by a 410, or by three days of failure.")
    after = whole("The `seq` up to which all has been delivered.")
    last_error = text("Why the last try failed. Null once one succeeds, or it is resumed.", null=True)
    failing_since = moment(null=True)
    next_try_at = moment("Null unless it is failing.", null=True)
    created_at = moment()


class FeedWebhook(WebhookState):
    change = choice(get_args(webhooks.Change))


_event("round.ended", "A round is settled or void. It reads as it did to a spectator at its end.", Round)
_event(
    "round.damaged",
    "A round has ended, but its record cannot be read. This comes in place of its `round.ended`, also to "
    "those who asked only for that type. Once the record is repaired, the original event appears at the same "
    "`seq`, with another `id`.",
    id=text("The round's id."),
)
_event(
    "turn.awaited",
    "A round at a table has begun to wait for a player. Taking a card starts no new turn. Kept for 7 days.",
    table=text(),
    round=text(),
    player=text(),
    bot=flag("A bot needs no telling."),
    status=choice(get_args(Status), "The round's, which says what is asked of them."),
    deadline=moment(null=True),
)
_event("table.created", "There is a new table.", FeedTable)
_event(
    "table.updated", "A table and its overflow tables have these settings from their next round.", FeedTable
)
_event("table.invite_replaced", "A private table has a new invite code.", table=text())
_event("table.closed", "A table is closed for good.", FeedTable)
_event("table.joined", "A player has sat down. Kept for 7 days.", table=text(), player=text(), bot=flag())
_event(
    "table.left",
    "A player's seat is free again. Kept for 7 days.",
    table=text(),
    player=text(),
    bot=flag(),
    reason=choice(get_args(LeaveReason)),
)
_event("transfer.created", "Money has been moved into a wallet, or out of it.", Transfer)
_event(
    "transfer.damaged",
    "A transfer was made, but its record cannot be read. This comes in place of its `transfer.created`, also "
    "to those who asked only for that type.",
    reference=text("The transfer's reference."),
)
_event("adjustment.created", "The house has compensated a player of an ended round.", Adjustment)
_event("free_bet.granted", "A player has been given free bets. Their expiry has no event.", FreeBets)
_event("free_bet.revoked", "What was left of a grant of free bets has been taken back.", FreeBets)
_event(
    "player.suspended",
    "A player is suspended. With `firm`, a suspension has been lifted, and this exclusion is what stays.",
    FeedSuspension,
)
_event("player.excluded", "A player is excluded, or their exclusion has changed.", FeedSuspension)
_event(
    "player.limits_changed",
    "A loss limit has been set, or a looser one asked for. Its taking hold later has no event.",
    player=text(),
    currency=text(),
    limits=one(LossLimits, "As they stood just afterwards."),
)
_event("player.reinstated", "A suspension has been lifted before its time.", player=text())
_event(
    "player.banned",
    "A player is banned from a table, and from the rest of its table group.",
    player=text(),
    table=text("For a table group, its first table."),
)
_event(
    "player.unbanned",
    "A ban has been lifted.",
    player=text(),
    table=text("For a table group, its first table."),
)
_event("player.tokens_revoked", "All of a player's tokens have been revoked.", player=text())
_event("player.erased", "An erasure is done.", player=text("The alias, which earlier events now show too."))
_event(
    "player.reapplied",
    "Redis went back in time and lost changes to this player, which have been applied again from the "
    "archive. Read the player for how they stand now.",
    player=text(),
    changes=many(
        choice(("suspension", "exclusion", "limit", "ban", "tokens", "erasure")),
        "What was set, changed or lifted again. `tokens` is their revocation.",
    ),
)
_event("game.created", "There is a new game.", Game)
_event("game.updated", "A game has a new version, which may have enabled or disabled it.", Game)
_event("tournament.created", "There is a new tournament.", TournamentSummary)
_event(
    "tournament.joined",
    "A player has joined a tournament, and paid its buy-in.",
    tournament=text(),
    entry=text("The entry's id."),
    player=text(),
    display_name=text("Null if they gave none, and once they are erased.", null=True),
    buy_in=whole(),
    currency=text(),
)
_event(
    "tournament.disqualified",
    "An entrant has been disqualified.",
    tournament=text(),
    entry=text("The entry's id."),
    player=text(),
    reason=text("Null once the player is erased.", null=True),
)
_event(
    "tournament.prize_paid",
    "An entrant has been paid a prize.",
    tournament=text(),
    entry=text("The entry's id."),
    player=text(),
    rank=whole(),
    amount=whole(),
    currency=text(),
)
_event("tournament.finished", "A tournament's last prize has been paid.", TournamentSummary)
_event("tournament.cancelled", "A tournament is cancelled. Its refunds follow.", TournamentSummary)
_event(
    "tournament.refunded",
    "An entrant of a cancelled tournament has got their buy-in back.",
    tournament=text(),
    entry=text("The entry's id."),
    player=text(),
    amount=whole(),
    currency=text(),
)
_event("ruleset.created", "There is a new rule set.", Ruleset)
_event("ruleset.archived", "A rule set has been archived, or brought back: `archived` says which.", Ruleset)
_event(
    "maintenance.started",
    "Play is paused, or the pause has a new `message` or `until`.",
    message=text(null=True),
    since=moment(),
    until=moment("When play will resume by itself.", null=True),
)
_event(
    "maintenance.ended",
    "Play has resumed.",
    message=text(null=True),
    since=moment(),
    until=moment("When it resumed."),
)
_event("key.created", "There is a new key.", FeedKey)
_event("key.revoked", "A key has been revoked.", FeedKey)
_event(
    "key.reapplied",
    "Redis went back in time and lost this key or its revocation, which has been put back from the archive.",
    FeedKey,
)
_event(webhooks.CHANGED, "A webhook is new or has changed: `change` says how.", FeedWebhook)
_event(
    "webhook.test",
    "A test that you asked for. It is never in the feed, and its `seq` is the webhook's position.",
    webhook=text("The webhook's id."),
)
_event(
    "wallet.changed",
    "An external wallet is new, has a new URL, headers or secret, or was restored after Redis lost it.",
    currency=text(),
    url=text(),
    change=choice(get_args(wallets.Change)),
)
_event(
    "wallet.rolled_back",
    "A debit will not stand. Its rollback is sent until your wallet accepts it.",
    id=text("The rollback's."),
    debit=text("The debit's id."),
    player=text(),
    amount=whole(),
    currency=text(),
    round=text("It may never have come to exist."),
    table=text(null=True),
    reason=choice(
        get_args(RollbackReason),
        "`no_answer` if your wallet gave no clear answer to the debit. `cover_refused` if the banker's "
        "cover was refused. `move_failed` if the move could not be made, and `expired` if it was never "
        "finished. `lost` if Redis went back to before the debit.",
    ),
)
_event(
    "wallet.refunded",
    "Redis went back and lost a stake, which a credit returns. Neither is in the ledger.",
    id=text("The credit's. If your wallet had already accepted it as the round's payout, that stands."),
    player=text(),
    amount=whole(),
    currency=text(),
    round=text(),
    closes_round=flag("False if the round survives, and sends its own closing credit."),
)
_event(
    "book.rebuilt",
    "Redis was rebuilt from the archive. Whatever the feed lacks did not happen. Nobody is seated, and "
    "tokens no longer work. Each round that was open has just had a `round.ended` that refunds it.",
    ledger_seq=whole("The last ledger row that the archive had."),
    last_commit_at=moment("When the last commit that the archive had was made.", null=True),
    refunded_rounds=whole("How many rounds were open."),
)
_event(
    "book.rewound",
    "Redis has gone back in time, and what it lost did not happen. A great loss takes several of these.",
    ledger_seq=whole("The last ledger row that Redis kept."),
    rounds=many(text(), "The ids of the rounds whose end was lost. Each may end again."),
    transfers=many(text(), "The references of the transfers that were lost. Each may be used again."),
    adjustments=many(text(), "The same for adjustments. An event from release 1.1 lacks it.", sometimes=True),
    free_bets=many(text(), "The same for grants of free bets.", sometimes=True),
)


class _After(fields.Field[int | str]):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int | str:
        try:
            return "now" if value == "now" else int(QueryWhole(0, LARGEST_SEQ).deserialize(value) or 0)
        except ValidationError:
            raise ValidationError("Give the `next_after` of the page before, or now.") from None


class _Types(fields.String):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        return frozenset(map(Choice(FEED_SCHEMAS).deserialize, value.split(",")))


class FeedQuery(Query):
    after = _After(
        metadata={
            "description": "The `next_after` of the page before, or `now` to start at the end. 0 by default. "
            "With `order=desc` it gives older events, and both 0 and `now` start at the newest.",
            "type": "string",
            "pattern": "^(now|[0-9]{1,16})$",
        }
    )
    types = _Types(
        metadata={
            "description": "Only events of these types, with commas between. `round.ended` also gives "
            "`round.damaged`, and `transfer.created` also gives `transfer.damaged`."
        }
    )
    player = Name(PLAYER_ID, "Only events about this player, and the rounds that they took part in.")
    key = Name(KEY_ID, "Only events that the key with this id caused.")
    actor_name = QueryText(
        DisplayName.LONGEST, "Only events whose `actor.name` is exactly this, under any key."
    )
    since = Moment("Only events whose `at` is this UTC day or RFC 3339 time, or later.")
    until = Moment("Only events whose `at` is this UTC day or RFC 3339 time, or earlier.", upper_bound=True)
    order = Choice(("asc", "desc"), "`desc` gives the newest first, and cannot `wait`. `asc` by default.")
    limit = QueryWhole(1, 1000, "How many at most. 100 by default.")
    wait = QueryWhole(0, 30, "Seconds to wait for an event, if there is none yet. 0 by default.")

    def check(self, given: dict[str, Any]) -> None:
        if given.get("order") == "desc" and given.get("wait"):
            raise ValidationError("New events come only with order=asc. Leave out wait, or order.", "wait")
        require_in_order(given.get("since"), given.get("until"))


class FeedPage(Output):
    data = many(AnyFeedEvent(), "Oldest first, unless `order` is `desc`.")
    next_after = whole("Send it as `after`. It moves on even when nothing matches.")
    has_more = flag(
        "Whether there is more to look through. "
        "It comes with `key`, `actor_name`, `since`, `until` or `order=desc`.",
        sometimes=True,
    )

"""Schemas of a round as a caller sees it."""

from typing import Any, get_args

from marshmallow import ValidationError

from blackjack.engine.commands import Action
from blackjack.engine.money import CHIPS, WALLET_LIMIT
from blackjack.engine.play.legal import Obstacle
from blackjack.engine.round import EndReason, HandStatus, Status
from blackjack.engine.shoe.shuffle import ALGORITHM, DISCARDS_ALGORITHM
from blackjack.service.history.verification import Verdict
from blackjack.web.schemas.base import Output, Query
from blackjack.web.schemas.fields import Choice, Metadata, Moment, Name, QueryText, QueryWhole, Text
from blackjack.web.schemas.names import (
    ANY_RULESET_ID,
    CLIENT_SEED,
    CURRENCY,
    GAME_ID,
    PLAYER_ID,
    SEED_HASH,
    TOURNAMENT_ID,
)
from blackjack.web.schemas.paging import Page, PageQuery, PeriodQuery
from blackjack.web.schemas.play.entries import TournamentEntry
from blackjack.web.schemas.play.events import AnyEvent
from blackjack.web.schemas.play.stakes import FreeStake, PlayerResult, Result, SideBet
from blackjack.web.schemas.shown import by_name, card, choice, flag, many, moment, one, text, whole


class Dealer(Output):
    """The hand that everyone plays against."""

    player = text("The banker, or null for the house.", null=True)
    cards = many(card(null=True), "The hole card, the up card, then draws. A hidden card is null.")
    total = whole("Of the cards shown.")
    hard_total = whole("With every ace as 1.")


class Hand(Output):
    """One hand on a box. It exists from the bet on, at first with no cards."""

    id = text("Fixed from the bet on.")
    player = text()
    box = whole()
    cards = many(card(null=True), "A card hidden from you is null.")
    total = whole("Null while a card is hidden from you.", null=True)
    hard_total = whole("With every ace as 1. Where it differs from `total`, show both, as 7/17.", null=True)
    bet = whole("The stake now on the hand, with any free bet.")
    doubled = flag()
    status = choice(get_args(HandStatus))
    split_from = text("The hand that this one came from.", null=True)
    result = one(Result, "Set when the round ends.", null=True)


class Awaited(Output):
    player = text()
    hand = text("A hand's id, or `dealer`. Null for betting and insurance.", null=True)


class Deadline(Output):
    at = moment()
    in_ms = whole("Count down from this: it does not depend on your own clock.")


class NetBounds(Output):
    """The tightest bounds that the cards which you can see allow.

    They differ if a hidden card decides a bet, or if the banker could still change the result by quitting.
    """

    least = whole()
    most = whole()


class You(Output):
    """The caller's own part in the round: all that a client needs to draw its buttons."""

    player = text()
    turn = whole("Rises with each of your moves and timeouts. Send it back to guard against a double tap.")
    hand = text("The hand that is yours to play now.", null=True)
    actions = many(
        choice(["bet", "deal", "insure", *get_args(Action)]), "Exactly what would be accepted now."
    )
    costs = by_name(whole(), "What each offered action would stake. For `insure`, on all your boxes.")
    unavailable = by_name(choice(get_args(Obstacle)), "On your turn, why not `double` or `split`.")
    even_money = many(whole(), "While `insure` is offered, your boxes that may take even money.")
    balance = whole("What is available to you, in the round's currency.")
    in_play = whole("What this round holds of yours: your stakes, or a banker's cover. 0 once it has ended.")
    net = whole("Your whole result, once the round has ended.", null=True)
    net_if_quit = one(NetBounds, "What `net` will be if you quit now. Null where leaving is free.", null=True)


class ClientSeed(Output):
    player = text()
    seed = text()


class Shoe(Output):
    """A lasting shoe, as it stood before this round's deal.

    A void or a restart does not replace the shoe. A round that is voided after the deal discards its cards.
    """

    number = whole("From 1, for this table, or for this player and game, or rule set and currency.")
    cut_card = whole("Once so many cards have been dealt, the next round starts a fresh shoe.")
    cards_left = whole()
    discards = text(
        "52 digits: how many of each card have gone. Suits `SHDC`, and in each the ranks `A23456789TJQK`."
    )


class Fairness(Output):
    """What it takes to check the shuffle, once the round has ended."""

    algorithm = choice(
        [ALGORITHM, "stacked", DISCARDS_ALGORITHM],
        f"`stacked` is a test shoe. In `{ALGORITHM}` the shoe's N cards start in order: deck by deck, suits "
        "`SHDC`, ranks `A23456789TJQK`. Block b = 0, 1, 2… is the HMAC-SHA256 of `SEEDS:b` under the server "
        "seed's text, where SEEDS is the client seeds joined by commas. The blocks are one stream of "
        "big-endian 32-bit words. For the i-th `card.dealt`, from 0, with m = N - i: take words until one, "
        "w, is below 2^32 - (2^32 mod m), swap places i and i + (w mod m), and deal place i. "
        "If the shoe runs out, a whole fresh one follows: i starts again at 0, and the words go on. "
        f"`{DISCARDS_ALGORITHM}` is the same, but leaves out of the starting order the first so many copies "
        "of each card that `shoe.discards` gives.",
    )
    decks = whole()
    server_seed_hash = text("The SHA-256 of the server seed's text.")
    server_seed = text("Revealed when the round ends, unless its `end_reason` is `restarted`.", null=True)
    client_seeds = many(ClientSeed, "In seat order.")
    next_server_seed_hash = text("For the next round of this player, this table, or this tournament entry.")


class Round(Output):
    """A round, solo or at a table, as the caller may see it."""

    id = text()
    version = whole("Rises with each change.")
    status = choice(get_args(Status))
    livemode = flag()
    game = text("Null for a round that was opened with a rule set and no game.", null=True)
    ruleset = text("What it is played under, however its game changes later.")
    currency = text(f"In a tournament it is `{CHIPS}`, and the round's amounts are chips, not money.")
    table = text("Null for a solo round.", null=True)
    tournament = text("Null unless the round is part of one.", null=True)
    entry = one(
        TournamentEntry,
        "In a tournament, the player's entry as it is now. Lists, refusals and the feed leave it out.",
        sometimes=True,
    )
    free_bet = text("The `id` of the grant whose free bet is the main bet.", null=True)
    free_stake = one(FreeStake, "Null without a `free_bet`.", null=True)
    dealer = one(Dealer)
    hands = many(Hand, "In play order.")
    side_bets = many(SideBet, "Insurance too.")
    results = many(PlayerResult, "Everyone's, the banker's too, once the round has ended.")
    waiting_on = many(Awaited, "Who owes a decision.")
    deadline = one(Deadline, null=True)
    you = one(You, "Null for a spectator.", null=True)
    shoe = one(
        Shoe, "Null without `cut_card`, for a free bet, and once a stacked test shoe is dealt.", null=True
    )
    fairness = one(Fairness)
    events = many(AnyEvent(), "What this request caused, in order. Empty on a GET.")
    metadata = by_name(text())
    created_at = moment()
    ended_at = moment(null=True)
    end_reason = choice(get_args(EndReason), null=True)
    void_reason = text("The operator's own words, or what a rebuild could not restore.", null=True)


class RoundList(Page):
    data = many(Round, "Newest first.")


class EventList(Output):
    data = many(AnyEvent(), "Oldest first.")


class VerificationQuery(Query):
    server_seed_hash = Name(SEED_HASH, "The hash that the player noted before the round.")
    client_seed = Name(CLIENT_SEED, "The seed that the player gave.")


class Verification(Output):
    round = text()
    verdict = choice(
        get_args(Verdict), "An `open` round cannot be checked yet, and a `stacked` test round never."
    )
    detail = text("Why it `failed`.", null=True)
    cards = many(card(), "Once `verified`, the cards that the seeds give, in the order of dealing.")


class RoundQuery(PageQuery, PeriodQuery):
    status = Choice(["open", "ended"], "`open` is how an app finds what to resume.")
    player = Name(PLAYER_ID, "Only this player's rounds.")
    table = Text(100, "Only this table's rounds.")
    ruleset = Name(ANY_RULESET_ID, "Only rounds under this rule set.")
    game = Name(GAME_ID, "Only rounds of this game.")
    currency = Name(CURRENCY, "Only rounds in this currency.")
    tournament = Name(
        TOURNAMENT_ID,
        "Only this tournament's rounds. Without it, `min_stake` and `min_win` leave out all chips.",
    )
    ended_since = Moment("Only rounds that ended at or after this UTC day or RFC 3339 time.")
    ended_until = Moment(
        "Only rounds that ended at or before this UTC day or RFC 3339 time.", upper_bound=True
    )
    end_reason = Choice(get_args(EndReason), "Only rounds that ended in this way.")
    min_stake = QueryWhole(
        1,
        WALLET_LIMIT,
        "Only ended rounds in which one player staked at least this many units, on hands, side bets and "
        "insurance together. With `player`, it must be that player.",
    )
    min_win = QueryWhole(
        1,
        WALLET_LIMIT,
        "Only ended rounds in which one player's `net` was at least this many units. A banker counts. With "
        "`player` or `min_stake`, it must be the same player.",
    )
    metadata_key = QueryText(
        Metadata.LONGEST_KEY, "Only rounds whose `metadata` has this key, with `metadata_value`."
    )
    metadata_value = QueryText(Metadata.LONGEST_VALUE, "The whole value of `metadata_key`. Case matters.")

    def check(self, given: dict[str, Any]) -> None:
        super().check(given)
        if "metadata_key" in given and "metadata_value" not in given:
            raise ValidationError("Give the value that metadata_key must have.", "metadata_value")
        if ("metadata_key" in given or "metadata_value" in given) and not given.get("metadata_key"):
            raise ValidationError("Give the key that must have metadata_value.", "metadata_key")

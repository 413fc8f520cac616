"""Seats bots and makes their moves. A bot plays through the same functions as a player's request."""

from functools import partial
from itertools import islice

from msgspec.structs import replace

from blackjack.engine.bets.bet_limits import nearest_bet
from blackjack.engine.commands import Act, Command, Leave, PlaceBets, SeatBot
from blackjack.engine.draft import MOST_SEATS
from blackjack.engine.play.legal import not_seated, suspended
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.round import Round
from blackjack.engine.table.bot_moves import STAKING_ACTIONS, take_turn
from blackjack.engine.table.bot_strategy import BASIC_STRATEGY, best_actions
from blackjack.engine.table.state import Table
from blackjack.service.access.hourly import UNLIMITED, Allowance
from blackjack.service.core.accounts import TEST_CURRENCY, TEST_GRANT, account_of, grant
from blackjack.service.core.caller import Caller, Reply, Request
from blackjack.service.core.hosts import TableHost
from blackjack.service.core.hosts.bot_limits import (
    bots_bet_the_minimum,
    bots_can_be_beaten,
    with_bots_bets_capped,
)
from blackjack.service.core.presenting import readable_table, show_round
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.play.odds_processes.charts import Charts
from blackjack.service.play.rounds import command_round
from blackjack.service.play.tables import check_join, command_table, present_table
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.history import erasures
from blackjack.store.play import table_groups
from blackjack.store.snapshot import Snapshot, load

SANDBOX_BOTS = {f"sandbox_bot_{number}": f"Bot {number}" for number in range(1, 51)}
"""The players that test mode uses for a bot with no `player`, with their display names.

Once all are busy, tables share them.
"""


def seat_bot(
    request: Request,
    charts: Charts,
    id: str,
    allowance: Allowance = UNLIMITED,
    player: str | None = None,
    display_name: str | None = None,
    amount: int | None = None,
    bank_limit: int | None = None,
) -> Reply:
    caller = request.caller
    _check_caller(caller, player)
    if caller.token and caller.token.display_name is not None:
        display_name = None  # A caller who may not choose their own name may not name a bot.
    candidates = [player] if player else _least_busy(request, id)

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        table = readable_table(snapshot, caller, id)
        _check_table(snapshot, caller, table)
        _check_amount(snapshot, table, amount)
        if player is None:
            chosen, name = _from_the_sandbox(request, commit, table, candidates, amount or 0)
        elif _is_playing_in_person(request, snapshot, player):
            detail = "This player has a seat or an open round of their own. Name another, or wait for that."
            raise ServiceRefusal("player_in_play", detail)
        else:
            _check_group(request, snapshot, table, player)
            chosen, name = account_of(commit, player).player, None
        command = SeatBot(chosen, display_name or name, bank_limit, amount)
        check_join(caller, table, command)
        if TableHost(table).play(commit, None, [command]).batch.events:
            allowance.spend(commit)
        return Effect(keys.table(id))

    names = [keys.table(id), *caller.own_account, *map(keys.account, candidates), *allowance.names]
    reply = transact(request, names, decide, partial(present_table, caller))
    charts.prepare(request.redis, caller.book, reply.body["ruleset"])
    return reply


def _check_caller(caller: Caller, player: str | None) -> None:
    if caller.player and caller.book.live:
        raise ServiceRefusal(
            "forbidden", "In live mode only the operator seats bots. Use a key without Player-Id."
        )
    if caller.player and player:
        raise ServiceRefusal("forbidden", "Only the operator chooses a bot's player. Leave player out.")
    if caller.book.live and not player:
        raise invalid([Flaw("/player", "A live bot plays from a real wallet. Name a player, and fund them.")])


def _check_table(snapshot: Snapshot, caller: Caller, table: Table) -> None:
    if caller.player and table.seat(caller.player) is None:
        raise not_seated()
    if caller.player and snapshot.purse(caller.player, table.settings.currency).suspended:
        raise suspended()
    rules = snapshot.rules_in_use(table.settings.ruleset)
    if bots_can_be_beaten(caller.book, table.settings.bank, rules):
        detail = (
            "People could beat a bot at this table. In live mode one sits only where the house banks, "
            "or the rule set has neither banker_decides nor cut_card."
        )
        raise Refusal("action_not_allowed", detail)
    if table.settings.game and snapshot.game_in_use(table.settings.game).favours_bettors:
        detail = (
            "A bet in this game favours the player, so people could beat a bot that banks. Change its rules."
        )
        raise Refusal("action_not_allowed", detail)


def _check_amount(snapshot: Snapshot, table: Table, amount: int | None) -> None:
    least = snapshot.rules_in_use(table.settings.ruleset).min_bet
    if amount and amount > least and bots_bet_the_minimum(snapshot.book, table):
        detail = f"Where players bank, a live bot bets the minimum. Give {least}, or leave amount out."
        raise invalid([Flaw("/amount", detail)])


def _check_group(request: Request, snapshot: Snapshot, table: Table, player: str) -> None:
    if _is_banned(snapshot, table, player):
        raise Refusal("action_not_allowed", "This player is banned from this table. Lift that first.")
    if _sits_elsewhere_in_group(request, snapshot, table, player):
        detail = "This player sits at another table of the same group. Name another, or kick them first."
        raise ServiceRefusal("player_in_play", detail)


def _sits_elsewhere_in_group(request: Request, snapshot: Snapshot, table: Table, player: str) -> bool:
    if not (table.is_in_group and _bot_seats(snapshot, player)):
        return False
    seated_at = table_groups.survey(request.redis, snapshot.book, table.group_id, player).seated_at
    return seated_at not in (None, table.id)


def _is_banned(snapshot: Snapshot, table: Table, player: str) -> bool:
    return Caller(snapshot.book, player).is_banned(snapshot, table)


def _is_playing_in_person(request: Request, snapshot: Snapshot, player: str) -> bool:
    """True if the player has a seat or an open round as a person.

    Getting either writes their account, as seating a bot does, so the two commits cannot both succeed.
    """
    account = snapshot.account(player)
    if account is None or account.bot_seats:
        return False
    return erasures.is_in_play(request.redis, snapshot.book, player)


def _least_busy(request: Request, id: str) -> list[str]:
    """The sandbox bots that sit at the fewest tables.

    There is one more of them than a table has seats, so at least one is not at this table. The accounts are
    read in a separate snapshot, so that the commit depends on only a few of them.
    """
    snapshot = load(request.redis, request.caller.book, [keys.table(id), *map(keys.account, SANDBOX_BOTS)])
    table = snapshot.table(id)

    def may_play(player: str) -> bool:
        account = snapshot.account(player)
        if account and (account.erasure or snapshot.purse(player, TEST_CURRENCY).suspended):
            return False
        return not (table and _sits_elsewhere_in_group(request, snapshot, table, player))

    in_order = sorted(SANDBOX_BOTS, key=partial(_bot_seats, snapshot))
    return [*islice(filter(may_play, in_order), MOST_SEATS + 1)]


def _bot_seats(snapshot: Snapshot, player: str) -> int:
    account = snapshot.account(player)
    return account.bot_seats if account else 0


def _from_the_sandbox(
    request: Request, commit: Commit, table: Table, candidates: list[str], amount: int
) -> tuple[str, str]:
    """Chooses a sandbox bot, and returns its id and name.

    Bots are reused, so one that is low on funds is topped up.
    """
    snapshot = commit.snapshot
    for player in sorted(candidates, key=partial(_bot_seats, snapshot)):
        is_free = table.seat(player) is None and not _is_banned(snapshot, table, player)
        if is_free and not (
            _is_playing_in_person(request, snapshot, player)
            or _sits_elsewhere_in_group(request, snapshot, table, player)
        ):
            account_of(commit, player)
            funds = snapshot.purse(player, TEST_CURRENCY).available
            if funds < min(max(amount, TEST_GRANT // 2), TEST_GRANT):
                grant(commit, player, TEST_GRANT - funds)
            return player, SANDBOX_BOTS[player]
    raise ServiceRefusal("player_in_play", "None of the sandbox's bots can sit here. Name a player instead.")


def move_bot(request: Request, charts: Charts, snapshot: Snapshot, round: Round) -> None:
    """Makes a bot's move, with `request` acting as the bot.

    Raises a `Refusal` if the round has moved on since the snapshot.
    """
    assert round.table is not None
    table = with_bots_bets_capped(snapshot, snapshot.need(keys.table(round.table), Table))
    seat = table.seat(request.player)
    assert seat is not None
    assert seat.bot_bet is not None
    # Ask for the chart even when the bot only has to bet, so that it is ready by the time the bot has cards.
    chart = charts.find(request.redis, snapshot.book, round.ruleset) or BASIC_STRATEGY
    view = show_round(snapshot, request.caller, round)
    # The limits of a game may have changed since the bot sat down.
    bet = nearest_bet(snapshot.rules_in_use(round.ruleset), seat.bot_bet)
    take_turn(view, bet, partial(best_actions, chart), partial(_make, request, round))


def _make(request: Request, round: Round, *commands: Command) -> Reply:
    first = commands[0]
    if isinstance(first, Leave):
        assert round.table is not None
        return command_table(request, round.table, first)
    if isinstance(first, PlaceBets) or (isinstance(first, Act) and first.action in STAKING_ACTIONS):
        # Two workers may make the same move, and a wallet must not be asked for its stake twice.
        request = replace(request, idempotency_key=f"bot {round.id} {first}")
    return command_round(request, round.id, *commands)

"""A step's money on its way through: in as a deposit for each debit, and out again as a debt."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from blackjack.engine.commands import Command, Open
from blackjack.engine.money import Movement
from blackjack.engine.round import Round
from blackjack.engine.solo import Solo
from blackjack.engine.table.state import Table
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets import calls
from blackjack.store.format import ids
from blackjack.store.format.records import Debited, Payer, Posting, WalletCall


class Funding(NamedTuple):
    """What a request brings to its commit."""

    debits: Sequence[WalletCall] = ()
    """Intents that the wallet has confirmed."""
    new_round: str | None = None
    """The id that they give to a round that is to open."""
    lease_ms: int = 0
    """How long the credit sender leaves the commit's debts to the request."""


@dataclass
class Passing:
    """Of a commit in an external currency, which must not be sent unless its debits are its stakes."""

    currency: str
    funding: Funding
    before: Round | None
    """The round as it was read."""
    players_bank: bool = False
    may_bank: list[str] = field(default_factory=list)
    """Those among whom a banker is being chosen."""
    after: Round | None = None
    stakes: Counter[str] = field(default_factory=Counter)
    """Gross, and the bettor's first."""
    debts: list[WalletCall] = field(default_factory=list)


def new_token() -> str:
    return secrets.token_hex(16)


def _begin(commit: Commit, currency: str, round: Round | None) -> Passing:
    commit.passing = Passing(currency, commit.funding or Funding(), round)
    return commit.passing


def begin_passing_solo(commit: Commit, solo: Solo, game: Round | Open) -> None:
    passing = _begin(commit, game.currency, game if isinstance(game, Round) else None)
    # A lasting shoe's rounds are in the order of their times.
    if (id := passing.funding.new_round) and any(
        kept.dealt_at >= ids.milliseconds_of(ids.member(id)) for kept in solo.place.shoes.values()
    ):
        passing.funding = passing.funding._replace(new_round=None)


def begin_passing_at(commit: Commit, table: Table, round: Round | None, command: Command) -> None:
    passing = _begin(commit, table.settings.currency, round)
    # A table's rounds are in the order of their ids.
    if (passing.funding.new_round or "") <= (table.round or ""):
        passing.funding = passing.funding._replace(new_round=None)
    passing.players_bank = table.settings.bank == "players"
    if passing.players_bank and isinstance(command, Open) and not (round and round.is_open):
        # Opening a round brings back one who was away.
        present = [seat for seat in table.seats if not seat.away or seat.player == command.player]
        if len(present) > 1:
            passing.may_bank = [seat.player for seat in present if seat.bank_limit != 0]


def take_in(commit: Commit, passing: Passing) -> None:
    """Before the step's own postings."""
    for debit in passing.funding.debits:
        commit.post(Posting("deposit", debit.player, debit.amount, debit.currency), debit.id)
        calls.remove(commit, debit)


def pay_out(commit: Commit, passing: Passing, round: Round, movements: Sequence[Movement]) -> None:
    """After them."""
    passing.after = round
    if round.id == passing.funding.new_round:
        # Lists find a round by the time in its id.
        round.created_at = ids.milliseconds_of(ids.member(round.id))
    returns: Counter[str] = Counter()
    for kind, player, amount in movements:
        if player is not None:
            (passing.stakes if kind == "stake" else returns)[player] += amount
    sessions = _keep_payers(commit, passing, round)
    for player in returns if round.is_open else dict.fromkeys([*sessions, *returns]):
        credit = WalletCall(
            "credit",
            new_token() if round.is_open else _closing_token(commit, round, player),
            player,
            round.currency,
            sessions.get(player),
            returns[player],
            round.id,
            round.table,
            commit.snapshot.now,
            closes_round=not round.is_open,
        )
        if credit.amount:
            commit.post(Posting("withdrawal", player, credit.amount, round.currency), credit.id)
        calls.add(commit, credit, passing.funding.lease_ms)
        passing.debts.append(credit)


def member_of_round(round: Round) -> str:
    """In the index of each player whom it owes a closing credit, even one who has left its table."""
    return f"{round.currency} open {keys.debited(round.id)}"


def _keep_payers(commit: Commit, passing: Passing, round: Round) -> dict[str, str | None]:
    """Returns everyone who has been debited, with the session of their latest debit."""
    name = keys.debited(round.id)
    kept = commit.snapshot.get(name, Debited)
    before = {payer.player: payer.session for payer in kept.payers} if kept else {}
    sessions = before | {debit.player: debit.session for debit in passing.funding.debits}
    if not round.is_open:
        commit.write("DEL", name)
        for player in before:
            commit.write("ZREM", keys.player_calls(player), member_of_round(round))
    elif sessions != before:
        commit.put(name, Debited([Payer(*each) for each in sessions.items()]))
        for player in sessions.keys() - before.keys():
            commit.write("ZADD", keys.player_calls(player), 0, member_of_round(round))
    return sessions


def _closing_token(commit: Commit, round: Round, player: str) -> str:
    """The same if a failover makes the round end twice. Salted, so that it cannot name an erased player."""
    outside = commit.snapshot.outside
    assert outside is not None
    return hashlib.blake2b(f"{round.id} {player}".encode(), digest_size=16, key=outside.salt).hexdigest()

"""Audits rounds: each one's ledger rows match its results, and each open one has a deadline."""

from collections import Counter
from collections.abc import Iterator, Sequence

from blackjack.archive.documents import WholeRound
from blackjack.engine.events import Batch
from blackjack.engine.money import CHIPS
from blackjack.engine.round import Result, Round
from blackjack.service.audit.archive import DIFFERS, copy_flaws, is_same_document
from blackjack.service.audit.money.external_wallets import closing_flaws
from blackjack.service.audit.money.free_bets import free_round_flaws
from blackjack.service.audit.play.games import check_played
from blackjack.service.audit.scope import Finding, Scope
from blackjack.service.history.ledger_reader import AnyEntry
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import RoundRecord
from blackjack.store.history import inspection
from blackjack.store.history.ledger import Row

_OF_NO_ROUND = ("grant", "deposit", "withdrawal")
"""Kinds of ledger row that may share an entry with a round's rows, but move none of its money."""


def check_rounds(scope: Scope) -> Iterator[Finding]:
    history = scope.history()
    archived = history.round_ids(scope.copied.entry, inspection.PAGE) if history else ()
    for page in scope.pages(keys.ROUNDS, ids.ROUND, archived):
        yield from _check_page(scope.for_next_page(), page)


def results_of(round: Round) -> list[tuple[str, Result]]:
    """The result of each hand and side bet, with its player."""
    hands = [(hand.player, hand.result) for hand in round.hands if hand.result]
    return hands + [(bet.player, bet.result) for bet in round.side_bets if bet.result]


def _check_page(scope: Scope, page: Sequence[str]) -> Iterator[Finding]:
    redis, book = scope.redis, scope.book
    stored = inspection.documents(redis, book, [*map(keys.round, page)])
    # Trimming deletes a round and its index member together, so one that is still indexed has been lost.
    absent = [ids.member(id) for id in page if stored[keys.round(id)] is None]
    lost = set(absent).difference(inspection.absent_from(redis, book, keys.ROUNDS, absent))
    history = scope.history()
    copies = history.rounds(page, scope.copied.entry) if history else {}
    rounds: list[tuple[str, Round, list[int]]] = []
    for id, (name, data) in zip(page, stored.items(), strict=True):
        if ids.member(id) in lost:
            yield scope.fault(name, "is missing")
            continue
        if history and (copy := copies.get(name)):
            yield from (
                scope.fault(name, flaw) for flaw in copy_flaws(copy, data is not None, history.link.mark)
            )
            if data is None:
                data = copy.document or None
            elif copy.document and not is_same_document(scope, name, data, copy.document, WholeRound):
                yield scope.fault(name, DIFFERS)
        if data is None:
            continue
        try:
            record = codec.unpack_document(name, data, RoundRecord)
            for packed in record.log:
                codec.unpack_body(name, packed, Batch)
            rounds.append((name, record.round, [stamp.last_seq for stamp in codec.stamps_of(data)]))
        except Unreadable as error:
            yield scope.unreadable(error)
    yield from check_played(scope, {name: round for name, round, _ in rounds})
    entries = scope.ledger_reader().entries_of_rounds({round.id: seqs for _, round, seqs in rounds})
    gone = scope.last_expired().last_seq

    for name, round, seqs in rounds:
        scope.checked["rounds"] += 1
        flaws = list(_open_round_flaws(scope, round)) if round.is_open else []
        flaws += free_round_flaws(scope, round) if round.free_bet else ()
        # Even an open round can have lost its first entry, if that held only a grant, or if the book was
        # detached from the archive that has it.
        has_rows = not seqs or seqs[0] > gone
        if round.tournament:
            flaws += _chip_flaws(round)
        elif has_rows and not scope.is_being_erased(round):
            flaws += _account_flaws(round, [entries[seq] for seq in seqs])
        # An open round may have moved on, or even been trimmed, since it was read.
        if flaws and (not round.is_open or inspection.documents(redis, book, [name])[name] == stored[name]):
            yield from (scope.fault(name, flaw) for flaw in flaws)


def _open_round_flaws(scope: Scope, round: Round) -> Iterator[str]:
    redis, book = scope.redis, scope.book
    clock = keys.table(round.table) if round.table else keys.round(round.id)
    if round.deadline is None or inspection.absent_from(redis, book, keys.DEADLINES, [clock]):
        yield "is open and has no deadline"
    if inspection.absent_from(redis, book, keys.OPEN_ROUNDS, [ids.member(round.id)]):
        yield "is open, but not among the open rounds"
    if round.currency in scope.external_currencies:
        yield from closing_flaws(scope, round)
    for party in round.parties:
        bets = sum(hand.bet for hand in round.hands_of(party.player)) - round.free_amount
        bets += sum(bet.amount for bet in round.side_bets if bet.player == party.player)
        if party.player != round.banker and party.held != bets:
            yield f"holds {party.held} for {party.player}, whose bets come to {bets}"


def _chip_flaws(round: Round) -> Iterator[str]:
    """Checks that a tournament's round is in chips, and that its net matches its results.

    A tournament's round has no ledger rows. `check_tournaments` compares its net with the chips.
    """
    if round.currency != CHIPS:
        yield f"is of a tournament, but in {round.currency}"
    net = sum(result.returned - result.staked for _, result in results_of(round))
    for party in () if round.is_open else round.parties:
        if party.held or (party.net or 0) != net:
            yield f"records a net or a hold for {party.player} that its results do not give"


def _account_flaws(round: Round, entries: list[AnyEntry]) -> Iterator[str]:
    try:
        rows = [row for entry in entries for row in entry.rows() if row.posting.kind not in _OF_NO_ROUND]
    except Unreadable as error:
        yield f"cannot be checked: {error}"
        return
    if strays := [row for row in rows if (row.round, row.posting.currency) != (round.id, round.currency)]:
        yield f"counts ledger row {strays[0].seq}, which is of another round or currency"
        return
    gains = _gains(rows)
    if round.is_open:
        held: Counter[str | None] = Counter({party.player: -party.held for party in round.parties})
        yield from _differences(gains, held, "what it holds")
        return
    if left := -gains.total():
        yield f"has ended with {left} {round.currency} in its account"
    by_results: Counter[str | None] = Counter()
    for player, result in results_of(round):
        by_results[player] += result.returned - result.staked
        by_results[round.banker] -= result.returned - result.staked
    for party in round.parties:
        by_results[party.player] -= party.rake
        by_results[None] += party.rake
    yield from _differences(gains, by_results, "its results")
    for party in round.parties:
        if party.held or (party.net or 0) != by_results[party.player]:
            yield f"records a net or a hold for {party.player} that its results do not give"


def _gains(rows: list[Row]) -> Counter[str | None]:
    """What each player has had from the round, less what they put in. None is the house."""
    gains: Counter[str | None] = Counter()
    for row in rows:
        gains[row.posting.player] += row.posting.wallet_change
    return gains


def _differences(gains: Counter[str | None], recorded: Counter[str | None], source: str) -> Iterator[str]:
    for player in dict.fromkeys([*gains, *recorded]):
        if gains[player] != recorded[player]:
            who = player or "the house"
            yield f"comes to {gains[player]:+} for {who} in the ledger, but {recorded[player]:+} by {source}"

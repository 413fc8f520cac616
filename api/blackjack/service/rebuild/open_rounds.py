"""Refunding the rounds that were open: those with stakes in SQL's ledger or a free bet, and no end.

Their cards are lost. Each is put back in Redis as a round that is still taking bets, and the engine then
voids it, as it does any such round after a restart.
"""

from collections import Counter

from msgspec.structs import replace

from blackjack.archive.rebuilding import records
from blackjack.archive.rebuilding.records import UnendedRound
from blackjack.engine.commands import CatchUp
from blackjack.engine.round import SEALED, Hand, Party, Round, Seed
from blackjack.service.core.hosts import host_of
from blackjack.service.funding.step import post_payouts
from blackjack.service.rebuild.external_wallets import record_payers
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Stamp
from blackjack.store.format.records import Account, RoundRecord
from blackjack.store.history import inspection
from blackjack.store.rebuilding.writing import Writes
from blackjack.store.saving import round_indexes, round_links, table_links
from blackjack.store.snapshot import IN_PLAY, load

STAND_IN_RULESET = "classic"
"""Every round needs a rule set, even if SQL has only its ledger rows, as for one from before release 1.2."""
ONLY_STAKES_SURVIVED = "Only this round's stakes were saved. Its real rule set, game and table are unknown."


def refund_open_rounds(rebuild: Rebuild) -> None:
    for unended in records.unended_rounds(rebuild.database, rebuild.source):
        name = keys.round(unended.id)
        # A round that was paid has ended, even if damage kept its document out of the archive.
        was_paid = any(row.posting.kind in ("payout", "house") for row in unended.rows)
        if was_paid or inspection.exists(rebuild.redis, rebuild.book, name):
            continue
        round = _put_back(rebuild, unended)
        record_payers(rebuild, round, unended.rows)
        with rebuild.commit([name]) as commit:
            host_of(commit.snapshot, round).play(commit, round, [CatchUp([])])
            post_payouts(commit)
        rebuild.refunded_rounds += 1


def _put_back(rebuild: Rebuild, unended: UnendedRound) -> Round:
    outline = unended.outline
    # The engine cannot end a round whose grant SQL lacks. Without its free bet, the refund is the same.
    if outline and (free := outline.free_bet):
        has_grant = inspection.exists(rebuild.redis, rebuild.book, keys.free_bet(free.grant))
        outline.free_bet = free if has_grant else None
    round, writes = _with_stakes(unended), Writes(rebuild.redis, rebuild.book)
    host = keys.table(round.table) if round.table else keys.account(round.parties[0].player)
    snapshot = load(rebuild.redis, rebuild.book, [host, keys.account(round.parties[0].player)])
    if round.table and (table := snapshot.table(round.table)):
        table.round, round.seq = round.id, table.seq
        writes.put(host, table, table_links(table))
    else:
        # A round whose table SQL lacks is refunded without one.
        round.table, name = None, keys.account(round.parties[0].player)
        account = snapshot.need(name, Account)
        account = replace(account, solo=replace(account.solo, open_rounds=1))
        writes.put(name, account, [keys.wallet(account.player)])

    links = round_links(round)
    if round.currency in snapshot.external_currencies:
        links.append(keys.debited(round.id))
    stamps = [Stamp(*each) for each in unended.commits.items()]
    document = codec.with_stamps(codec.pack_document(RoundRecord(round, []), links), stamps)
    writes.write("SET", keys.round(round.id), document)
    for index in round_indexes(round):
        writes.index(index, ids.member(round.id))
    for party in round.parties:
        if party.held:
            writes.write("HINCRBY", keys.wallet(party.player), round.currency + IN_PLAY, party.held)
    writes.send()
    return round


def _with_stakes(unended: UnendedRound) -> Round:
    """The round with one hand for each bettor. Its bet is their stakes in the ledger, plus any free bet."""
    held: Counter[str] = Counter()
    for posting in (row.posting for row in unended.rows):
        if posting.player and posting.kind in ("stake", "refund"):
            held[posting.player] -= posting.wallet_change
    round = unended.outline or _bare_outline(unended)
    for player in held:
        if round.party(player) is None:
            seat = max((party.seat for party in round.parties), default=0) + 1
            round.parties = [Party(player, seat), *round.parties]
    for party in round.parties:
        party.held = held[party.player]
        if (party.held or round.free_bet) and party.player != round.banker:
            bet = party.held + round.free_amount
            round.hands = [*round.hands, Hand(round.new_hand_id(), party.player, 1, bet, [])]
    return round


def _bare_outline(unended: UnendedRound) -> Round:
    return Round(
        id=unended.id,
        ruleset=STAND_IN_RULESET,
        currency=unended.rows[0].posting.currency,
        table=None,
        banker=None,
        bank_limit=None,
        seed=Seed(bytes(32), SEALED),
        metadata={},
        created_at=ids.milliseconds_of(ids.member(unended.id)),
        parties=[],
        void_reason=ONLY_STAKES_SURVIVED,
    )

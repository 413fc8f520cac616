"""Adds each kind of record to a commit, with its links, its index entries and its notifications."""

import os
from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec import Raw
from msgspec.structs import replace

from blackjack.engine.events import Batch
from blackjack.engine.round import Round, Seed
from blackjack.engine.rules import Rules
from blackjack.engine.table.state import Table
from blackjack.engine.views.times import utc_day
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import codec, ids, long_rounds, protections
from blackjack.store.format.records import (
    Account,
    Change,
    Invite,
    RoundRecord,
    Ruleset,
    TableGroup,
    TableLogEntry,
    Token,
    TransferRecord,
)
from blackjack.store.history import quarters
from blackjack.store.outbox import table_events
from blackjack.store.play import table_groups
from blackjack.store.play.deadlines import NEAR_MS

NEVER_CUSTOM = ("classic", "friends")
"""The ids that no operator's rule set can have.

Any rule set built in later may share its id with an operator's own.
"""

_dated_fields = attrgetter(
    "suspension", "exclusion", "limits", "banned_from", "token_generation", "changed_at"
)


def save_account(commit: Commit, account: Account) -> None:
    name = keys.account(account.player)
    before = commit.snapshot.get(name, Account)
    if before is None:
        commit.write("ZADD", keys.PLAYERS, 0, account.player)
        commit.add_to_outbox(Change(name))
    elif _dated_fields(before) != _dated_fields(account):
        dates = protections.dates_after(before.protections, account.protections, commit.snapshot.now)
        account = replace(account, changed_at=dates)
    commit.put(name, account, [keys.wallet(account.player)])


def confirm_protections(commit: Commit, player: str, names: Iterable[str]) -> None:
    """Dates protections that were asked for, even those that were so already.

    Redis may have lost an earlier change to one of them, which must not be applied again over this request.
    """
    account = commit.snapshot.need(keys.account(player), Account)
    dates = account.changed_at | dict.fromkeys(names, commit.snapshot.now)
    save_account(commit, replace(account, changed_at=dates))


def _block_erasure(commit: Commit, player: str) -> None:
    """Rewrites the account, so that an erasure under way fails.

    A first balance or a seat forbids an erasure, but the erasure's commit checks only that the account is
    unchanged.
    """
    if account := commit.snapshot.account(player):
        save_account(commit, account)


def save_token(commit: Commit, name: str, token: Token) -> None:
    commit.put(name, token, [keys.account(token.player)])
    commit.write("PEXPIREAT", name, token.expires_at)


def save_revocation(commit: Commit, account: Account) -> None:
    """Revokes all the player's tokens."""
    save_account(commit, replace(account, token_generation=account.token_generation + 1))
    announce_revocation(commit, account.player)
    commit.add_feed_event("player.tokens_revoked", {}, account.player)


def announce_revocation(commit: Commit, player: str) -> None:
    commit.write("PUBLISH", keys.REVOCATIONS, player)


def announce_ban(commit: Commit, player: str) -> None:
    """Makes the player's streams check for a ban.

    A stream reads the account again only when `keys.TERMS` changes, and creating an account does not change
    it.
    """
    commit.write("SET", keys.TERMS, os.urandom(8))
    announce_revocation(commit, player)


def save_ruleset(commit: Commit, id: str, ruleset: Ruleset) -> None:
    commit.put(keys.ruleset(id), ruleset)
    commit.add_to_outbox(Change(keys.ruleset(id)))


def save_new_ruleset(commit: Commit, id: str, rules: Rules) -> None:
    save_ruleset(commit, id, Ruleset(rules))
    commit.write("ZADD", keys.RULESETS, 0, ids.time_prefix(commit.snapshot.now_us) + id)


def save_round(commit: Commit, round: Round, batch: Batch, next_seed: Seed) -> None:
    """Saves a round and the events of its latest step. `next_seed` is the seed of its host's next round."""
    name = keys.round(round.id)
    before = commit.snapshot.get(name, RoundRecord)
    log = before.log if before else []
    if batch.events:
        if long_rounds.is_too_long(log):
            _set_log_aside(commit, round.id, log)
            log = []
        log = [*log, codec.pack_batch(batch)]
    receipts = before.receipts if before else []
    if commit.move_receipt and (added := commit.move_receipt.added_to(before, round, batch)):
        receipts, commit.has_move_receipt = added, True
    links = round_links(round)
    if round.currency in commit.snapshot.external_currencies and round.is_open:
        links.append(keys.debited(round.id))
    # An ended round is compressed: it is kept a day or more, and its events repeat each player's id often.
    commit.put(name, RoundRecord(round, log, receipts), links, stamped=True, deflated=not round.is_open)
    if not round.is_open and (before is None or before.round.is_open):
        commit.add_to_outbox(Change(name, next_seed_hash=bytes.fromhex(next_seed.hash)))
    if round.table:
        table_events.add_turn_events(commit, before.round if before else None, round)
    commit.round, commit.end_reason = round.id, round.end_reason
    # A solo round's indexes change only when it opens and when it ends.
    if before is None or round.table or not round.is_open:
        _reindex(commit, round.id, round_indexes(before.round) if before else set(), round_indexes(round))
    if round.status == "settled" and round.tournament is None:
        tally(commit, figures_of(round))


def _set_log_aside(commit: Commit, id: str, log: list[Raw]) -> None:
    """Moves a long round's steps to a second key. Its stamps go too, since they also grow with each step."""
    stored, name = commit.snapshot.stored, keys.round(id)
    commit.write("APPEND", keys.round_log(id), long_rounds.pack_aside(log, codec.stamps_of(stored[name])))
    stored[name] = codec.with_stamps(stored[name], [])


def round_links(round: Round) -> list[str]:
    links = [keys.account(party.player) for party in round.parties if round.takes_part(party)]
    if round.table:
        links.append(keys.table(round.table))
    if round.free_bet and round.is_open:
        links.append(keys.free_bet(round.free_bet.grant))
    if round.entry:
        links.append(keys.entry(round.entry))
    if round.ruleset not in NEVER_CUSTOM:
        links.append(keys.ruleset(round.ruleset))
    return links


def table_links(table: Table) -> list[str]:
    links = [keys.ruleset(table.settings.ruleset), *(keys.account(seat.player) for seat in table.seats)]
    if table.settings.game:
        links.append(keys.game(table.settings.game))
    if table.overflow_of and table.status == "open":
        links.append(keys.table_group(table.overflow_of))
    return [*links, keys.round(table.round)] if table.round else links


def save_transfer(commit: Commit, transfer: TransferRecord) -> None:
    name = keys.transfer(transfer.reference)
    commit.reference = transfer.reference
    commit.put(name, transfer, stamped=True)
    if (
        transfer.direction == "in"
        and commit.snapshot.wallet(transfer.player)[transfer.currency] == transfer.amount
    ):
        _block_erasure(commit, transfer.player)
    commit.add_to_outbox(Change(name))


def save_table(commit: Commit, table: Table, step: TableLogEntry | None = None) -> None:
    name = keys.table(table.id)
    before = commit.snapshot.table(table.id)
    commit.put(name, table, table_links(table))
    if before is None:
        table_events.add_creation_event(commit, table)
    for seat in table.seats:
        if before is None or before.seat(seat.player) is None:
            _block_erasure(commit, seat.player)
    _count_bot_seats(commit, before, table)
    _save_invite(commit, table, before.invite_code if before else None)
    _reindex(commit, table.id, table_indexes(before) if before else set(), table_indexes(table))
    _tell_trimmer(commit, before, table)
    if table.is_in_group:
        _update_group(commit, table, before)
    if step and step.batch.events:
        commit.write("XADD", keys.table_events(table.id), f"{table.seq}-0", "e", codec.pack_entry(step))
        commit.add_to_outbox(Change(name, step.batch.seq, table.seq))
        table_events.add_step_events(commit, table, step.batch)
    announce_table(commit, table.id)


def _tell_trimmer(commit: Commit, before: Table | None, table: Table) -> None:
    """Keeps the two sets of `history/trim_queues.py`."""
    # An idle test table is queued for when it expires, so a new step must be able to bring it forward.
    commit.write("ZADD", keys.TABLES_TO_TRIM, "LT", commit.snapshot.now, ids.member(table.id))
    if before and before.round and (table.round != before.round or table.status == "closed"):
        commit.write("ZREM", keys.KEPT_ROUNDS, ids.member(before.round))


def announce_table(commit: Commit, id: str) -> None:
    """Makes the table's streams and long polls read it again."""
    commit.write("PUBLISH", keys.table(id), "")


def _count_bot_seats(commit: Commit, before: Table | None, table: Table) -> None:
    sat, sit = ({seat.player for seat in each.bots} if each else set() for each in (before, table))
    for player in sorted(sat ^ sit):
        account = commit.snapshot.need(keys.account(player), Account)
        save_account(commit, replace(account, bot_seats=account.bot_seats + (1 if player in sit else -1)))


def _save_invite(commit: Commit, table: Table, old_code: str | None) -> None:
    if table.invite_code == old_code:
        return
    if old_code:
        commit.write("DEL", keys.invite(old_code))
    if table.invite_code:
        commit.put(keys.invite(table.invite_code), Invite(table.id))


def save_group(commit: Commit, first: Table) -> None:
    """Passes a first table's changes on to its overflow tables. The group's document must have been read."""
    commit.put(keys.table_group(first.id), TableGroup(first.id, first.coming_settings, first.invite_code))


def _update_group(commit: Commit, table: Table, before: Table | None) -> None:
    if table.overflow_of:
        if table.status != "closed":
            rank = table_groups.rank(table, commit.snapshot.round(table.round))
            commit.write("ZADD", keys.overflow_tables(table.overflow_of), rank, ids.member(table.id))
    elif before is None:
        commit.put(keys.table_group(table.id), TableGroup(table.id, invite_code=table.invite_code))
    elif before.status == "open" and table.status != "open":
        commit.write("DEL", keys.table_group(table.id))


def schedule_now(commit: Commit, names: Sequence[str]) -> None:
    """Tells the sweepers to look at these documents now."""
    for name in names:
        commit.write("ZADD", keys.DEADLINES, commit.snapshot.now, name)
    if names:
        commit.write("PUBLISH", keys.DEADLINES, 0)


def schedule(commit: Commit, name: str, deadline: int | None, before: int | None = None) -> None:
    """Tells the sweepers when next to look at a solo round or a table, in place of `before`."""
    if deadline is None:
        commit.write("ZREM", keys.DEADLINES, name)
    else:
        commit.write("ZADD", keys.DEADLINES, deadline, name)
        now = commit.snapshot.now
        # No announcement is needed if the old deadline comes first, since the sweepers will see the new one
        # then.
        if deadline - now < NEAR_MS and not (before and now < before <= deadline):
            commit.write("PUBLISH", keys.DEADLINES, max(deadline - now, 0))


def schedule_solo_round(commit: Commit, id: str, deadline: int | None, before: int | None) -> None:
    """Like `schedule`, but writes nothing if a distant deadline only moves further off, as it usually does.

    If the round is still open at the earlier time, the sweeper finds nothing due, and schedules it then.
    """
    if not (before and deadline and commit.snapshot.now + NEAR_MS <= before <= deadline):
        schedule(commit, keys.round(id), deadline)


def round_indexes(round: Round) -> set[str]:
    is_open = round.is_open
    indexes = {keys.ROUNDS, keys.OPEN_ROUNDS} if is_open else {keys.ROUNDS}
    if round.table:
        indexes.add(keys.table_rounds(round.table))
    for party in round.parties:
        if round.takes_part(party):
            indexes.add(keys.player_rounds(party.player))
            if is_open:
                indexes.add(keys.player_open_rounds(party.player))
    return indexes


def table_indexes(table: Table) -> set[str]:
    indexes = {keys.TABLES, *(keys.player_tables(seat.player) for seat in table.seats)}
    if table.is_on_show:
        indexes.add(keys.LISTED_TABLES)
    if table.settings.game and table.status == "open":
        indexes.add(keys.game_tables(table.settings.game))
    if table.overflow_of and table.status != "closed":
        indexes.add(keys.overflow_tables(table.overflow_of))
    return indexes


def _reindex(commit: Commit, id: str, before: set[str], after: set[str]) -> None:
    for index in after - before:
        commit.write("ZADD", index, 0, ids.member(id))
    for index in before - after:
        commit.write("ZREM", index, ids.member(id))


def figures_of(round: Round) -> dict[str, int]:
    """What a settled round adds to the summary. A field is currency, rule set and figure."""
    results = [result for hand in round.hands if (result := hand.result)]
    results += [result for bet in round.side_bets if (result := bet.result)]
    staked, returned = sum(result.staked for result in results), sum(result.returned for result in results)
    house_net = round.rake if round.banker else staked - returned
    figures = {"rounds": 1, "staked": staked, "returned": returned, "house_net": house_net}
    if free := round.free_bet:
        # What the free stake won is counted apart, so the other figures are of the player's own stakes.
        cost = free.won or 0
        figures |= {"rounds": 0, "returned": returned - cost, "house_net": house_net + cost}
        figures["free_bet_cost"] = cost
    return {f"{round.currency} {round.ruleset} {name}": amount for name, amount in figures.items()}


def tally(commit: Commit, figures: dict[str, int]) -> None:
    day = utc_day(commit.snapshot.now)
    commit.write("ZADD", keys.SUMMARY_DAYS, 0, day)
    for name, prefix in (
        (keys.summary(day), ""),
        (keys.quarters(day), quarters.field_prefix(commit.snapshot.now)),
    ):
        if pairs := [
            part for field, amount in figures.items() if amount for part in (prefix + field, amount)
        ]:
            commit.write("HINCRBY", name, *pairs)

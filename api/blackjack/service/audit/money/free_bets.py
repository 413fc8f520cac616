"""Audits grants of free bets: each agrees with its rounds and its indexes, and its reference stays used."""

from collections.abc import Iterator

from blackjack.archive.queries.free_bets import FreeBets, Played
from blackjack.engine.round import Round
from blackjack.service.audit.archive import DIFFERS
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.records import RoundRecord
from blackjack.store.history import inspection, trimming
from blackjack.store.outbox.link import read_link
from blackjack.store.play.free_bets import index_scores, member_of


def check_grant(scope: Scope, grant: FreeBetGrant, data: bytes) -> Iterator[Finding]:
    """Checks a grant that Redis has. A grant that changes during the check is skipped."""
    name = keys.free_bet(grant.reference)
    scope.checked["grants of free bets"] += 1
    flaws = [*_grant_flaws(scope, grant)]
    is_same = flaws and inspection.documents(scope.redis, scope.book, [name])[name] == data
    if is_same and not scope.for_next_page().is_being_erased(grant):
        yield from (scope.fault(name, flaw) for flaw in flaws)


def _grant_flaws(scope: Scope, grant: FreeBetGrant) -> Iterator[str]:
    redis, book, member = scope.redis, scope.book, member_of(grant.created_at, grant.reference)
    if (taken := grant.used + len(grant.open_rounds)) > grant.count:
        yield f"has given {taken} free bets out of {grant.count}"
    for index, score in index_scores(grant).items():
        if bool(inspection.absent_from(redis, book, index, [member])) != (score is None):
            yield f"is {'among' if score is None else 'missing from'} {index}"
    for member in inspection.absent_from(
        redis, book, keys.OPEN_ROUNDS, [*map(ids.member, grant.open_rounds)]
    ):
        yield f"has a bet in {keys.round(ids.ROUND + member)}, which is not open"


def free_round_flaws(scope: Scope, round: Round) -> Iterator[str]:
    """Checks that an open round's grant counts its bet, and that an ended one paid only the winnings."""
    free = round.free_bet
    assert free is not None
    if round.is_open:
        name = keys.free_bet(free.grant)
        grants = inspection.readable(scope.redis, scope.book, [name], FreeBetGrant).values()
        due = (round.parties[0].player, free.amount)
        if not any(round.id in each.open_rounds and (each.player, each.amount) == due for each, _ in grants):
            yield f"has a free bet that {name} did not give it"
    elif round.hands and (result := round.hands[0].result):
        if result.staked != round.hands[0].bet - free.amount:
            yield "counts its free bet as the player's own stake"
        if result.outcome not in ("win", "blackjack", "even_money") and (
            free.won or result.returned > result.staked
        ):
            yield "pays for a free bet that did not win"


def check_grants(scope: Scope) -> Iterator[Finding]:
    """Checks each grant's `used` and `cost` against its rounds. Only a live book keeps all its rounds."""
    if history := scope.history():
        yield from _check_archived(scope, history.free_bets)
    elif scope.book.live and not scope.is_partial:
        yield from _check_in_redis(scope)


def _check_archived(scope: Scope, archived: FreeBets) -> Iterator[Finding]:
    redis, book = scope.redis, scope.book
    for page in archived.pages(inspection.PAGE):
        scope = scope.for_next_page()
        grants = {keys.free_bet(copy.grant.reference): copy.grant for copy in page}
        stored = inspection.documents(redis, book, [*grants])
        hot = inspection.readable(redis, book, [*grants], FreeBetGrant)
        has_digests = trimming.was_dropped(redis, book, [*grants])
        references = [grant.reference for grant in grants.values()]
        played = archived.played(references)
        # A grant that was played since its page was read has more rounds than that copy counts.
        latest = archived.copies(references)
        # A grant's copy can be newer than its archived rounds. So they are compared only if the copy is old,
        # or nothing has been committed since the audit began.
        link = read_link(redis, book)
        is_quiet = link is not None and link.head == scope.copied.entry
        for (name, grant), copy, has_digest in zip(grants.items(), page, has_digests, strict=True):
            if stored[name] is None and not has_digest and copy.entry <= scope.copied.entry:
                yield scope.fault(name, "has left Redis without a digest, so its reference would work again")
            elif name in hot and hot[name][0].terms != grant.terms and not scope.is_being_erased(grant):
                yield scope.fault(name, DIFFERS)
            elif latest.get(grant.reference) != copy:
                continue
            elif book.live and scope.is_scanned and (is_quiet or copy.entry <= archived.link.mark):
                yield from _differences(scope, grant, played.get(grant.reference, Played()))


def _check_in_redis(scope: Scope) -> Iterator[Finding]:
    """Checks the grants of a live book with no archive, which has all its rounds in Redis."""
    redis, book = scope.redis, scope.book
    for members in inspection.index_pages(redis, book, keys.FREE_BETS):
        names = [keys.free_bet(ids.id_in(member)) for member in members]
        for name, (grant, data) in inspection.readable(redis, book, names, FreeBetGrant).items():
            wrong = [*_differences(scope, grant, _played_in_redis(scope, grant))]
            if wrong and inspection.documents(redis, book, [name])[name] == data:
                yield from wrong


def _played_in_redis(scope: Scope, grant: FreeBetGrant) -> Played:
    used = cost = 0
    # A grant changes whenever one of its rounds opens, so none of them is newer than its last change.
    newest = ids.time_prefix((grant.changed_at + 1) * 1000)
    for members in inspection.index_pages(scope.redis, scope.book, keys.player_rounds(grant.player), newest):
        names = [
            keys.round(ids.ROUND + each) for each in members if ids.milliseconds_of(each) >= grant.created_at
        ]
        for record, _ in inspection.readable(scope.redis, scope.book, names, RoundRecord).values():
            if (free := record.round.free_bet) and free.grant == grant.reference:
                used, cost = used + record.round.uses_up_free_bet, cost + (free.won or 0)
    return Played(used, cost)


def _differences(scope: Scope, grant: FreeBetGrant, played: Played) -> Iterator[Finding]:
    used = grant.used - grant.used_in_lost_rounds
    if Played(used, grant.cost) != played:
        yield scope.fault(
            keys.free_bet(grant.reference),
            f"counts {used} bets used at a cost of {grant.cost}, "
            f"but its rounds come to {played.used} and {played.cost}",
        )

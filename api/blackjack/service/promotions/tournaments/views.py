"""What callers are shown of a tournament and its standings. `core/entries.py` shows an entry."""

from blackjack.engine.rules import Rules
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.core.entries import prize_of, status_of
from blackjack.service.promotions.tournaments.prizes import amounts_of
from blackjack.store.format.tournaments import Entry, Prize, Tournament


def tournament_view(tournament: Tournament, entrants: int, now: int, livemode: bool) -> View:
    """What is the same for every caller. The feed's events have this too."""
    pool, awards = tournament.buy_in * entrants, tournament.awards
    return {
        "id": tournament.id,
        "livemode": livemode,
        "name": tournament.name,
        "status": tournament.status_at(now),
        "game": tournament.game,
        "ruleset": tournament.ruleset,
        "currency": tournament.currency,
        "buy_in": tournament.buy_in,
        "stack": tournament.stack,
        "rounds": tournament.rounds,
        "starts_at": rfc3339(tournament.starts_at),
        "ends_at": rfc3339(tournament.ends_at),
        "prizes": [_prize_view(prize) for prize in tournament.prizes],
        "max_entrants": tournament.max_entrants,
        "entrants": entrants,
        "pool": pool,
        "prize_amounts": amounts_of(tournament.prizes, pool),
        "prizes_paid": None if awards is None else sum(award.prize * award.entrants for award in awards),
        "created_at": rfc3339(tournament.created_at),
        "finished_at": None if tournament.over_at is None else rfc3339(tournament.over_at),
    }


def _prize_view(prize: Prize) -> View:
    return {"amount": prize.amount} if prize.amount else {"pool_basis_points": prize.pool_basis_points}


def standing_view(
    entry: Entry, tournament: Tournament, rules: Rules, rank: int | None, viewer: str | None, now: int
) -> View:
    """One row of the standings. `viewer` is None for the operator, who alone sees others' ids."""
    view = {
        "rank": None if tournament.is_cancelled else rank,
        "player": entry.player if viewer in (None, entry.player) else None,
        "display_name": entry.display_name,
        "you": viewer == entry.player,
        "status": status_of(entry, tournament, rules, now),
        "chips": entry.total_chips,
        "rounds_played": entry.rounds_played,
        "rounds_left": tournament.rounds - entry.rounds_played,
        "prize": prize_of(entry, tournament),
    }
    return view if viewer else view | {"entry": entry.id, "reason": entry.reason}

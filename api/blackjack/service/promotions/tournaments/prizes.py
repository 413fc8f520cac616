"""Works out who wins what. Every division rounds down, and the house keeps what that leaves."""

from collections.abc import Iterable, Mapping, Sequence

from blackjack.store.format.tournaments import Award, Prize

WHOLE_POOL = 10_000
"""In basis points."""


def amounts_of(prizes: Sequence[Prize], pool: int) -> list[int]:
    """What each place pays from a pool of this size."""
    return [prize.amount or pool * (prize.pool_basis_points or 0) // WHOLE_POOL for prize in prizes]


def preview(prizes: Sequence[Mapping[str, int]], pool: int) -> list[int]:
    """Like `amounts_of`, for prizes as a request to create a tournament gives them."""
    return amounts_of([Prize(**prize) for prize in prizes], pool)


def share_out(amounts: Sequence[int], ties: Iterable[tuple[int, int]]) -> list[Award]:
    """The awards for the places that pay `amounts`.

    `ties` has each count of chips, highest first, with the number of entrants who have it. They take that
    many places, and split the places' prizes evenly.
    """
    awards: list[Award] = []
    ahead = 0
    for chips, entrants in ties:
        if ahead >= len(amounts):
            break
        awards.append(Award(chips, ahead + 1, entrants, sum(amounts[ahead : ahead + entrants]) // entrants))
        ahead += entrants
    return awards

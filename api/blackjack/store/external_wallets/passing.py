"""The index entry of an open round, for the audit."""

from blackjack.engine.round import Round
from blackjack.store.external_wallets import postings


def member_of_round(round: Round) -> str:
    return postings.member_of_round(round.currency, round.id)

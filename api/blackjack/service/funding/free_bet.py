"""A grant of free bets as a source of funds. It gives a round its main bet, and no money moves for that.

The commit that opens the round takes a bet from the grant. The commit that ends the round uses the bet up or
gives it back. The ledger, loss limits and `in_play` never see the free stake.
"""

from msgspec.structs import replace

from blackjack.engine.round import Round
from blackjack.service.funding.source import Source
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets.wallets import note_deposit
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.play.free_bets import save_grant


class FreeBet(Source):
    def secure(self, commit: Commit) -> bool:
        """Takes a bet from the grant as its round opens, and uses it up or gives it back as the round ends.

        The payment stays in the commit: its movements are real money, which the next source posts.
        """
        for payment in commit.payments:
            if (play := payment.play) and (round := play.after) and round.free_bet:
                if play.before is None or (play.before.is_open and not round.is_open):
                    update_grant(commit, round)
                if play.before is None:
                    payment.payers = {round.parties[0].player: None}
                # Winnings can be the first balance in a currency. Marking it as funded stops the operator
                # from connecting an external wallet for it.
                if round.free_bet.won and round.currency not in commit.snapshot.external_currencies:
                    note_deposit(commit, round.currency)
        return True


def update_grant(commit: Commit, round: Round) -> None:
    """Records in its grant that a round has just opened, ended, or both."""
    free = round.free_bet
    assert free is not None
    grant = commit.snapshot.need(keys.free_bet(free.grant), FreeBetGrant)
    others = [id for id in grant.open_rounds if id != round.id]
    if round.is_open:
        grant = replace(grant, open_rounds=[*others, round.id])
    elif round.uses_up_free_bet:
        lost, cost = [id for id in grant.lost_rounds if id != round.id], grant.cost + (free.won or 0)
        grant = replace(grant, open_rounds=others, lost_rounds=lost, used=grant.used + 1, cost=cost)
    else:
        # If Redis lost an earlier end of this round, which used the bet, a push or a void does not undo that.
        was_used = round.id in grant.lost_rounds and round.id in grant.open_rounds
        grant = replace(grant, open_rounds=others, used=grant.used + was_used)
    save_grant(commit, grant)

"""Rounds that leave something in the books."""

from blackjack.service.audit import audit


def play(operator, player, hand="TS 9H", dealer="TD 7C", draws="", actions="stand", amount=1000, **more):
    """A win, unless told otherwise."""
    operator.stack(hand, dealer=dealer, draws=draws, player=player)
    client = operator.acting_for(player)
    round = client.post("rounds", amount=amount, deal=True, **more).ok()
    for action in actions.split():
        round = client.act(round, action).ok()
    return round


def lose(operator, player, **more):
    return play(operator, player, hand="TS 6H", **more)


def leave_open(operator, player, **more):
    return play(operator, player, actions="", **more)


def seat(operator, *players, **settings):
    """A table at which the first player banks."""
    table = operator.post("tables", **{"bet_seconds": 3600, "turn_seconds": 3600} | settings).ok()
    for player in players:
        operator.acting_for(player).post(f"tables/{table['id']}/join").ok()
    return table


def deal_at(operator, table, bettor, hand="TS 9H", dealer="TD 7C", draws=""):
    operator.stack(hand, dealer=dealer, draws=draws, table=table["id"])
    return operator.acting_for(bettor).post("rounds", table=table["id"], amount=1000, deal=True).ok()


def play_at(operator, table, banker, bettor):
    """The bettor wins 1000."""
    round = deal_at(operator, table, bettor)
    operator.acting_for(bettor).act(round, "stand").ok()
    return operator.acting_for(banker).act(round, "stand").ok()


def follow(operator, limit=200, after=0, **filters):
    """All the rows, as a follower pages through them."""
    rows = []
    while True:
        page = operator.get("ledger", after=after, limit=limit, **filters).ok()["data"]
        rows += page
        if len(page) < limit:
            return rows
        after = page[-1]["seq"]


def faults(redis, *books):
    return [str(finding) for finding in audit(redis, books)]

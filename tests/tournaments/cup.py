"""A tournament called `cup`, and ways of playing in it."""

from tests.books.play import follow
from tests.games import lobby
from tests.support.redis_process import wait_until

PATIENCE_SECONDS = 120
WIN, PUSH, LOSS = "TS 9H", "TS 7H", "TS 6H"
TERMS = {
    "id": "cup",
    "name": "The cup",
    "game": "vip",
    "buy_in": 500,
    "stack": 10_000,
    "rounds": 3,
    "ends_at": "2099-01-01T00:00:00Z",
    "prizes": [{"amount": 1000}, {"amount": 301}],
}


def ask_for(operator, **terms):
    return operator.post("tournaments", **TERMS | terms)


def create(operator, *players, currency="PLAY", rules=None, **terms):
    """Makes the game too, and has these players join."""
    lobby.create(operator, terms.get("game", "vip"), currency=currency, rules=rules or {}).ok()
    tournament = ask_for(operator, **terms).ok(201)
    for player in players:
        join(operator.acting_for(player), tournament["id"], display_name=player.title()).ok(201)
    return tournament


def join(client, id="cup", **body):
    return client.post(f"tournaments/{id}/join", **body)


def read(client, id="cup"):
    return client.get(f"tournaments/{id}").ok()


def entry_of(client, id="cup"):
    return read(client, id)["entry"]


def deal(operator, player, hand=WIN, amount=1000, draws="", id="cup"):
    """The answer to opening a round in which the dealer stands on 17."""
    operator.stack(hand, dealer="TD 7C", draws=draws, player=player)
    return operator.acting_for(player).post("rounds", tournament=id, amount=amount, deal=True)


def play(operator, player, net, id="cup"):
    """A round that changes the player's chips by `net`."""
    hand = WIN if net > 0 else LOSS if net < 0 else PUSH
    round = deal(operator, player, hand, abs(net) or 1000, id=id).ok(201)
    return operator.acting_for(player).act(round, "stand").ok()


def end(operator, id="cup"):
    operator.post(f"test/tournaments/{id}/end").ok()
    return await_over(operator, id)


def await_over(operator, id="cup"):
    return wait_until(
        lambda: (found := read(operator, id))["finished_at"] and found, "the settlement", PATIENCE_SECONDS
    )


def disqualify(operator, player, id="cup"):
    return operator.post(f"tournaments/{id}/disqualify", player=player, reason="Two accounts.")


def standings(client, *fields, id="cup", **query):
    """These fields of each row, through all the pages."""
    rows = []
    while True:
        page = client.get(f"tournaments/{id}/standings", **query).ok()
        rows += [tuple(row[field] for field in fields) for row in page["data"]]
        if page["next_cursor"] is None:
            return rows
        query["cursor"] = page["next_cursor"]


def entry_rows(operator):
    """The ledger rows of all entries."""
    return [row for row in follow(operator) if (row["round"] or "").startswith("ent_")]


def house_net(rows):
    return sum(row["amount"] * (1 if row["to"] == "house" else -1) for row in rows if row["kind"] == "house")

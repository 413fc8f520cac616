"""Short ways to set a table and play at it."""

from blackjack.store import keys
from tests.support.redis_process import wait_until

UNHURRIED = {"bet_seconds": 3600, "turn_seconds": 3600}


def set_table(operator, *players, **settings):
    """With these players seated in order, so that the first banks."""
    table = operator.post("tables", **UNHURRIED | settings).ok(201)
    for player in players:
        table = join(player, table).ok(200)
    return table


def join(player, table, **body):
    return player.post(f"tables/{table['id']}/join", **body)


def leave(player, table, **body):
    return player.post(f"tables/{table['id']}/leave", **body)


def add_bot(caller, table, **body):
    return caller.post(f"tables/{table['id']}/bots", **body)


def kick(operator, table, player, **body):
    return operator.post(f"tables/{table['id']}/kick", player=player, **body)


def bet(player, table, **body):
    """Opens the table's next round, or joins the one that is taking bets."""
    return player.post("rounds", table=table["id"], **body)


def look_at(viewer, table):
    return viewer.get(f"tables/{table['id']}").ok()


def round_when(viewer, table, status, awaiting=None):
    """The table's round, once it has come to that status by itself and, if given, awaits just that player."""

    def reached():
        round = look_at(viewer, table)["round"]
        awaited = [each["player"] for each in round["waiting_on"]]
        return round["status"] == status and (awaiting is None or awaited == [awaiting]) and round

    return wait_until(reached, f"the status {status}", seconds=90)


def deal(operator, table, hands, dealer, draws="", amount=1000):
    """`hands` has each bettor with their cards, in play order. Returns the round as the last sees it."""
    operator.stack(*(cards for _, cards in hands), dealer=dealer, draws=draws, table=table["id"])
    for player, _ in hands:
        round = bet(player, table, amount=amount, deal=True).ok()
    return round


def time_out(operator, round):
    return operator.post(f"test/rounds/{round['id']}/timeout").ok()


def seated(table):
    return [seat["player"] for seat in table["players"]]


def nets(round):
    return {result["player"]: result["net"] for result in round["results"]}


def types(events):
    return [event["type"] for event in events]


def without_clock(table):
    """`in_ms` differs from one look to the next."""
    round = table["round"]
    return {**table, "round": round and {**round, "deadline": round["deadline"] and round["deadline"]["at"]}}


def wait_for_listeners(node, book, table, count):
    """Until so many workers listen for the table's events on that Redis."""
    channel = book.key(keys.table(table["id"]))
    wait_until(lambda: node.call("PUBSUB", "NUMSUB", channel)[1] == count, f"{count} listeners")

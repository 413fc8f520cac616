"""Every page of the console, over a million rounds on PostgreSQL.

`python -m bench.archive.console ROUNDS` tries it with fewer.
"""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from statistics import median
from typing import Any

from bench import rig
from bench.archive.databases import archived_service, databases, wait_until_copied
from bench.archive.filling import Past
from bench.archive.leaderboards import seconds_to_build
from bench.load import Script, drive
from bench.players import CONNECTIONS, fund, solo_player
from bench.report import Figure
from blackjack.archive.database import Database
from blackjack.archive.ranking.refreshing import LEAST_PLAYERS
from blackjack.web.console import screens
from blackjack.web.console.page import PAGES
from tests.console import staff
from tests.support import client, endpoint

ROUNDS = 1_000_000
DAYS = 30
ROUNDS_EACH = 10
"""With so few rounds each, at random times, hardly any two share a total. That is the hardest to count."""
ASKS = 3
MOST_SECONDS = 1.0

_ZONE = "Asia/Kathmandu"
"""Its days cannot be counted from the totals of UTC days."""
_UNTIMED = ("sign_in", "ledger_file")
"""The ledger's file grows with its period. One player's is timed in its place."""
_GRANT = "welcome"
_UNTYPED: Any = (client.Client, endpoint.Endpoint, staff.signed_in)


def console(rounds: int = ROUNDS) -> Iterator[Figure]:
    """Each page of the console, when 100,000 players have played a million rounds in 30 days."""
    new_client, new_endpoint, signed_in = _UNTYPED
    players = [f"player-{number}" for number in range(rounds // ROUNDS_EACH)]
    with databases("PostgreSQL") as new, new_endpoint(lambda _: 200) as receiver:
        url = new("console")
        past, env = Past(url, rounds, players, rounds // DAYS), {"BLACKJACK_OUTBOUND_ALLOW": "127.0.0.1"}
        with (
            archived_service(url, prepare=past.write, env=env) as service,
            closing(Database(url)) as database,
        ):
            _enrol(service, players)
            operator = new_client(service.port, service.key)
            ids = one_of_everything(operator, receiver.url, past.id_of(past.rounds // 2), players[0])
            wait_until_copied(service)
            if len(players) >= LEAST_PLAYERS:
                seconds_to_build(database)
            with database.writing() as connection:
                connection.exec_driver_sql("ANALYZE")
            reader = signed_in(operator, name="Dana")
            for name, path in paths_to_time(ids).items():
                seconds = median(_seconds(reader, path) for _ in range(ASKS))
                yield Figure(name, f"{seconds * 1000:.0f} ms", "1000", seconds < MOST_SECONDS)


def _enrol(service: rig.Service, players: list[str]) -> None:
    """Gives every player an account in Redis, since a round is shown with its players' accounts."""

    def script(some: list[str]) -> Script:
        for player in some:
            yield from fund(service.key, player)

    drive(service.port, [script(players[each::CONNECTIONS]) for each in range(CONNECTIONS)], seconds=3600)
    drive(service.port, [solo_player(service.key, players[0], range(5))], seconds=600)


def one_of_everything(operator: Any, url: str, round: str, player: str) -> dict[str, str]:
    """Creates what the pages show. Returns the id for each path, by the part of the path before it."""
    operator.post("games", id="lobby", name="Lobby", ruleset="classic", currency="PLAY").ok()
    operator.post("wallets", currency="GEMS", url=url).ok()
    table = operator.post("tables", ruleset="classic", bank="house").ok()["id"]
    operator.acting_for(player).post(f"tables/{table}/join").ok()
    cup = {"buy_in": 0, "stack": 10_000, "rounds": 3, "prizes": [{"amount": 1000}]}
    operator.post("tournaments", id="cup", name="Cup", game="lobby", ends_at="2999-01-01", **cup).ok()
    entry = operator.acting_for(player).post("tournaments/cup/join").ok()["entry"]["id"]
    grant = {"game": "lobby", "amount": 1000, "count": 3, "expires_at": "2999-01-01"}
    operator.post(f"players/{player}/free-bets", reference=_GRANT, **grant).ok()
    return {
        "players": player,
        "rounds": round,
        "tables": table,
        "games": "lobby",
        "tournaments": "cup",
        "entries": entry,
        "wallets": "GEMS",
        "keys": operator.post("keys", name="Sam", scopes=["read"]).ok()["id"],
        "webhooks": operator.post("webhooks", url=url, types=["player.erased"]).ok()["id"],
    }


def paths_to_time(ids: dict[str, str]) -> dict[str, str]:
    """Each page as it first opens, and then the heaviest things that can be asked of some."""
    screens.load()
    paths = {
        name: re.sub(r"(\w+)/<[^>]+>", lambda part: f"{part[1]}/{ids[part[1]]}", page.rule[1:])
        for name, page in PAGES.items()
        if name not in _UNTIMED
    }
    paths["revoke_free_bets"] += f"?reference={_GRANT}"
    today, player = datetime.now(UTC).date(), ids["players"]
    month = f"since={today - timedelta(days=DAYS)}&until={today}"
    for name in ("reports", "revenue_file", "transfers_report", "leaderboard", "ledger_report"):
        for zone in ("UTC", _ZONE):
            paths[f"{name}: {DAYS} days in {zone}"] = f"{paths[name]}?{month}&tz={zone}"
    return paths | {
        f"reports: {DAYS} days by the hour": f"reports?{month}&by=hour",
        "ledger_file: one player": f"reports/ledger.csv?{month}&player={player}",
        "search: a player": f"search?q={player}",
        "search: an old round": f"search?q={ids['rounds']}",
        "search: nothing": "search?q=nothing",
        "rounds: one player": f"rounds?player={player}",
        "activity: everything": "activity?type=all",
        "activity: one player": f"activity?type=all&player={player}",
        "activity: a person who did nothing": "activity?type=all&actor_name=Nobody",
        "activity: a day long ago": f"activity?until={today - timedelta(days=DAYS // 2)}&type=all",
    }


def _seconds(reader: Any, path: str) -> float:
    """Times one page. It is an error if the page fails, or lacks a part that needs the archive."""
    started = time.perf_counter()
    page = reader.open(path)
    seconds = time.perf_counter() - started
    if page.status >= 500 or "This needs the archive" in page.text or "once the archive is" in page.text:
        raise RuntimeError(f"{path} answered {page.status}: {page.text[:500]}")
    return seconds


if __name__ == "__main__":
    for figure in console(int(sys.argv[1])):
        print(figure, flush=True)

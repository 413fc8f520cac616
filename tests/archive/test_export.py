"""All that is held on a player, as one streamed object."""

import json
from contextlib import closing
from http.client import IncompleteRead

import pytest
import sqlalchemy as sa

from blackjack.app import create_app
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.redis_client import Unavailable
from blackjack.service.history.personal_data import export
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.outbox.link import read_link, update_link
from tests.archive.feed import feed_of
from tests.archive.history import make_a_past, names_in_redis, pages, steady
from tests.books.play import deal_at, follow, play, seat
from tests.support.redis_process import wait_until


@pytest.fixture
def studio(workshop):
    return workshop


@pytest.fixture
def exporting(studio, operator, monkeypatch):
    """Begins an export in this process, two items to a page. It goes on only as the test reads it."""
    monkeypatch.setattr(export, "AT_ONCE", 2)
    env = {"REDIS_URL": studio.setup.url, "BLACKJACK_LOG_REQUESTS": "false", **studio.env}
    app = create_app(Settings.from_environment(env), chores=False)
    runtime = app.extensions["blackjack"].runtime
    with closing(runtime.archive.database), closing(runtime.redis):
        yield lambda player: app.test_client().get(
            f"/v1/players/{player}/export", headers=operator.all_headers()
        )


def test_it_holds_what_the_lists_give_wherever_that_is_kept(studio, book, operator, exporting):
    make_a_past(operator)
    studio.caught_up(book)
    for player, names in (("ann", []), ("bob", ["Bob B"])):
        assert steady(operator.get(f"players/{player}/export", full="true").ok()) == steady(
            {
                "player": operator.get(f"players/{player}").ok(),
                "rounds": pages(operator, "rounds", player=player),
                "ledger": follow(operator, player=player),
                "transfers": pages(operator, "transfers", player=player),
                "adjustments": [],
                "tournament_entries": [],
                "free_bets": [],
                "display_names": names,
                "suspensions": [],
                "events": feed_of(operator, player=player, types="table.joined,table.left,turn.awaited"),
            }
        )
    before = steady(operator.get("players/ann/export").ok())
    assert min(len(before[name]) for name in ("rounds", "ledger", "transfers", "events")) >= 2

    pieces, steps = [], studio.trimming(book)
    for piece in exporting("ann").iter_encoded():
        pieces.append(piece)
        next(steps, None)
    assert steady(json.loads(b"".join(pieces))) == before
    studio.trim(book)
    assert steady(exporting("ann").json) == before


def test_it_has_every_name_and_no_hidden_card(studio, book, operator, bob, exporting):
    table = seat(operator, "ann", "bob")
    for name in ('B "1"', "Bé", "B3"):
        bob.post(f"tables/{table['id']}/join", display_name=name).ok()
    round = deal_at(operator, table, "bob")
    bob.post(f"tables/{table['id']}/join", display_name="Next").ok()
    studio.caught_up(book)
    held = exporting("bob").json
    assert sorted(held["display_names"]) == ['B "1"', "B3", "Bé", "Next"]
    as_read = json.dumps(operator.get(f"rounds/{round['id']}").ok())
    assert steady(held["rounds"]) == [steady(json.loads(as_read.replace('"ann"', '"player 2"')))]
    assert held["rounds"][0]["dealer"]["cards"][0] is held["rounds"][0]["fairness"]["server_seed"] is None


def test_by_default_it_names_nobody_else_and_has_no_reason(studio, book, operator, ann):
    link, zelda = map(operator.acting_for, ("link-1", "zelda-2"))
    table = seat(operator, "link-1", "zelda-2", "ann", name="Zelda's table", metadata={"host": "Zelda"})
    zelda.post(f"tables/{table['id']}/join", display_name="Princess Zelda").ok()
    operator.stack("TS 9H", "TH 9S", dealer="TD 7C", table=table["id"])
    round = zelda.post(
        "rounds", table=table["id"], amount=100, deal=True, client_seed="Zelda", metadata={"for": "Zelda"}
    ).ok()
    on_zelda = [{"type": "pair", "amount": 100, "on": "zelda-2"}]
    ann.post("rounds", table=table["id"], amount=100, side_bets=on_zelda, deal=True, client_seed="mine").ok()
    for player in (zelda, ann, link):
        player.act(round, "stand").ok()
    voided = zelda.post("rounds", table=table["id"], amount=100).ok()
    operator.post(f"rounds/{voided['id']}/void", reason="Staff saw collusion").ok()
    solo = ann.post("rounds", metadata={"player": "her own"}).ok()
    operator.post(f"rounds/{solo['id']}/void", reason="Staff were asked").ok()
    ann.post(f"tables/{table['id']}/leave").ok()
    operator.post("players/ann/suspend", reason="Staff suspect fraud").ok()
    operator.post("players/ann/exclude", until="2090-01-01", reason="Staff are worried").ok()
    studio.caught_up(book)

    def words_in(export):
        return [word for word in ("link-1", "zelda", "staff") if word in json.dumps(export).lower()]

    full, safe = (operator.get("players/ann/export", **query).ok() for query in ({"full": "true"}, {}))
    assert (words_in(full), words_in(safe)) == (["link-1", "zelda", "staff"], [])
    assert {name: len(safe[name]) for name in safe} == {name: len(full[name]) for name in full}
    alone, second, first = safe["rounds"]
    assert alone["metadata"] == {"player": "her own"}
    # Zelda is the first to appear, in the newer round, and keeps her label in the older one.
    assert [hand["player"] for hand in second["hands"]] == ["player 2"]
    assert (second["dealer"]["player"], first["dealer"]["player"]) == ("ann", "player 3")
    assert [hand["player"] for hand in first["hands"]] == ["player 2", "ann"]
    assert [(bet["player"], bet["on"]) for bet in first["side_bets"]] == [("ann", "player 2")]
    assert [each["seed"] for each in first["fairness"]["client_seeds"]] == ["", "mine"]
    assert "player 2" in [event["actor"]["player"] for event in safe["events"]]
    assert [each["data"]["reason"] for each in safe["events"] if each["type"] == "table.left"] == ["left"]

    studio.trim(book)
    assert operator.get("players/ann/export", full="false").ok() == safe
    operator.get("players/ann/export", full="yes").refused("validation_failed")


def test_it_creates_no_player(redis, book, operator):
    operator.get("players/nobody/export").refused("not_found")
    assert names_in_redis(redis, book, "player") == []


def test_a_slow_reader_holds_one_page_and_no_connection(studio, book, operator, exporting):
    for _ in range(20):
        play(operator, "ann")
    studio.trim(book)
    held, taken = set(), []

    def take(connection, *_):
        held.add(connection)
        taken.append(connection)

    listeners = {"checkout": take, "checkin": lambda connection, _: held.discard(connection)}
    for event, listener in listeners.items():
        sa.event.listen(sa.Pool, event, listener)
    try:
        sizes, queries = [], []
        for piece in exporting("ann").iter_encoded():
            wait_until(lambda: not held, "the connection to be given back")
            sizes.append(len(piece))
            queries.append(len(taken))
    finally:
        for event, listener in listeners.items():
            sa.event.remove(sa.Pool, event, listener)
    assert max(sizes) < sum(sizes) / 10
    assert len(set(queries)) > 30


def test_a_round_that_cannot_be_read_cuts_it_off(studio, book, operator):
    rounds = [play(operator, "ann") for _ in range(2)]
    studio.trim(book)
    studio.sql("UPDATE rounds SET document = :junk WHERE id = :id", junk=b"junk", id=rounds[0]["id"])
    with pytest.raises(IncompleteRead) as cut:
        operator.get("players/ann/export")
    assert cut.value.partial.startswith(b'{"player":')
    with pytest.raises(json.JSONDecodeError):
        json.loads(cut.value.partial)


@pytest.mark.parametrize("mishap", ["the database is restored", "Redis begins again", "the player goes"])
def test_it_does_not_end_as_json_if_the_past_changes_under_it(
    studio, redis, book, operator, exporting, mishap
):
    play(operator, "ann")
    studio.trim(book)
    link, body = read_link(redis, book), exporting("ann").iter_encoded()
    pieces = [next(body) for _ in range(4)]
    if mishap == "the database is restored":
        studio.sql("DELETE FROM entries WHERE source = :source", source=link.source)
    elif mishap == "Redis begins again":
        update_link(redis, book, link, source=link.source + 1)
    else:
        redis.call("DEL", book.key(keys.account("ann")))
    with pytest.raises((ArchiveUnavailable, Unavailable)):
        pieces.extend(body)
    with pytest.raises(json.JSONDecodeError):
        json.loads(b"".join(pieces))

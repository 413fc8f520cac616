"""A golden set's `site`: a live book stopped in mid-play, its database, and what its operator was told."""

import threading
import time
from contextlib import closing
from dataclasses import replace
from itertools import count, islice
from unittest.mock import patch

from blackjack.archive.queries import Archive
from blackjack.archive.ranking import queue, refreshing
from blackjack.archive.writing import balances
from blackjack.engine.rules import BUILT_IN
from blackjack.engine.shoe.shuffle import cards_to_deal
from blackjack.outbound.client import Client
from blackjack.service.access.tokens import revoke_tokens
from blackjack.service.archiver.key_events import KeyEvents
from blackjack.service.background.webhooks.sender import Sender, SenderResources
from blackjack.service.core.caller import Caller, Request
from blackjack.settings import networks
from blackjack.store import keys
from blackjack.store.history import hot_window
from blackjack.store.outbox.link import read_link
from blackjack.store.play import deadlines
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.registry.books import attach_new_books
from blackjack.store.snapshot import load
from tests.archive.site import Site
from tests.archive.wallet_site import deliver
from tests.free_bets.grants import grant, revoke
from tests.store.golden import raw_book, raw_database
from tests.store.golden.samples import steady
from tests.store.golden.tournaments import hold_a_tournament, open_a_tournament
from tests.support.calendar import ms
from tests.support.endpoint import Endpoint
from tests.support.wallet import Wallet, fail

GOLD = {"currency": "GOLD"}
WILL_BANK = {"bank_limit": 20_000}
PHASES = {
    "solo": ("insurance", "playing"),
    "house": ("insurance", "playing"),
    "players": ("insurance", "playing", "banker"),
}
LASTING_EVENTS = "round.ended,transfer.created,book.rewound,player.suspended,player.erased,key.created"


class Day:
    """Plays, and keeps the requests that a later release must answer alike."""

    def __init__(self, operator, redis, book):
        self.operator, self._redis, self._book = operator, redis, book
        self._requests, self._archived = [], []

    def post(self, player, path, /, **body):
        request = {"player": player, "path": path, "key": f"key-{len(self._requests)}", "body": body}
        self._requests.append(request)
        return send(self.operator, request).ok()

    def get(self, player, path):
        self._requests.append({"player": player, "path": path})
        return send(self.operator, self._requests[-1]).ok()

    def ask_the_archive(self, path):
        """Now, since it will not answer once play has left it behind."""
        self._archived.append({"player": None, "path": path, "needs_archive": True})
        self._archived[-1]["answer"] = steady(self.operator.get(path).ok())

    def has(self, name):
        return self._redis.call("EXISTS", self._book.key(name))

    def answers(self):
        again = [each | {"answer": steady(send(self.operator, each).ok())} for each in self._requests]
        return again + self._archived

    def fund(self, *players):
        for player in players:
            order = {"player": player, "direction": "in", "amount": 50_000, "metadata": {"shop": "café"}}
            self.operator.post("transfers", reference=f"for-{player}", **order, **GOLD).ok()

    def seat(self, bank, *players):
        ruleset, terms = ("classic", {}) if bank == "house" else ("friends", WILL_BANK)
        clocks = {"bet_seconds": 3600, "turn_seconds": 3600}
        table = self.operator.post("tables", bank=bank, ruleset=ruleset, listed=True, **clocks, **GOLD).ok()
        for player in players:
            self.operator.acting_for(player).post(f"tables/{table['id']}/join", **terms).ok()
        return table

    def seed_for(self, player, up_card, table=None):
        """Live cards cannot be stacked, so this finds a client seed that deals 17, with a 6 in the hole."""
        self.operator.acting_for(player).get(f"tables/{table['id']}" if table else "me").ok()
        stored = load(self._redis, self._book, [keys.table(table["id"]) if table else keys.account(player)])
        host = stored.table(table["id"]) if table else stored.account(player).solo
        decks = BUILT_IN[table["ruleset"] if table else "classic"].decks

        def ranks(seed):
            return [card[0] for card in islice(cards_to_deal(host.place.next_seed.text, [seed], decks), 4)]

        return next(seed for seed in map(str, count()) if ranks(seed) == ["T", "6", "7", up_card])

    def deal(self, player, up_card="9", table=None, **more):
        place = {"table": table["id"]} if table else GOLD
        seed = self.seed_for(player, up_card, table)
        return self.post(player, "rounds", amount=1000, deal=True, client_seed=seed, **place, **more)

    def play_the_game(self, player):
        """A round of the game `vip`, and an adjustment of it."""
        operator, client = self.operator, self.operator.acting_for(player)
        operator.post("transfers", reference=f"for-{player}", player=player, direction="in", amount=5000).ok()
        round = client.play_out(client.post("rounds", game="vip", amount=1000, deal=True).ok())
        goodwill = {"reference": f"sorry-{player}", "player": player, "amount": 1, "reason": "Goodwill"}
        operator.post(f"rounds/{round['id']}/adjustments", **goodwill).ok()

    def compensate(self, player):
        round = self.operator.acting_for(player).post("rounds", game="gold", amount=100).ok()
        self.operator.post(f"rounds/{round['id']}/void").ok()
        goodwill = {"reference": f"to-{player}", "player": player, "amount": 300, "reason": "Goodwill"}
        self.operator.post(f"rounds/{round['id']}/adjustments", **goodwill).ok()

    def give_free_bets(self, player):
        """A grant that is revoked after one round has ended, and while another is open. Returns that one."""
        client, reference = self.operator.acting_for(player), f"gift-{player}"
        grant(self.operator, reference, player, promotion="spring").ok()
        client.play_out(client.post("rounds", free_bet=reference, deal=True).ok())
        undealt = client.post("rounds", free_bet=reference).ok()
        revoke(self.operator, reference, player).ok()
        return undealt

    def hold_a_tournament(self, *terms):
        hold_a_tournament(self.operator, self._redis, self._book, *terms)

    def create_a_private_table(self, player):
        token = self.operator.token_for(player, games=["pals"])
        replace(self.operator, secret=token.secret).post("tables", game="pals", private=True).ok()

    def act(self, player, round, action):
        return self.post(player, f"rounds/{round['id']}/act", action=action)


def send(operator, request):
    client = operator.acting_for(request["player"])
    if "key" in request:
        return client.with_key(request["key"]).post(request["path"], **request["body"])
    return client.get(request["path"])


def make_a_past(day):
    day.fund("ann", "bob")
    day.post(None, "transfers", reference="out-1", player="ann", direction="out", amount=700, **GOLD)
    day.post(None, "rulesets", id="vegas", rules={"blackjack_pays": [6, 5], "surrender": "late"})
    day.post(None, "games", id="vip", name="VIP", ruleset="vegas", currency="PLAY", rules={"max_bet": 5000})
    day.post(None, f"tables/{day.post(None, 'tables', game='vip')['id']}/close")
    day.play_the_game("gus")
    day.post(None, "rulesets/vegas/archive")
    day.post(None, "players/dan/suspend", until="2999-01-01")

    seed = day.seed_for("ann", "A")
    insured = day.post("ann", "rounds", metadata={"level": "3"}, **GOLD)
    day.post("ann", f"rounds/{insured['id']}/bet", bets=[{"box": 1, "amount": 1000}], client_seed=seed)
    day.post("ann", f"rounds/{insured['id']}/deal")
    day.post("ann", f"rounds/{insured['id']}/insure", accept=True)
    day.act("ann", insured, "double")
    day.post(None, "games", id="gold", name="Gold", ruleset="classic", **GOLD)
    day.operator.post("games", id="pals", name="Pals", ruleset="friends", bank="players", **GOLD).ok()
    day.create_a_private_table("bob")
    day.compensate("ann")
    day.fund("jo", "kim")
    day.hold_a_tournament("cup", "gold", "jo", "kim")
    open_a_tournament(day.operator, "next", "gold", "jo")
    day.get(None, "tournaments/cup/standings?unranked=true")
    day.get(None, "adjustments/to-ann")
    day.post(None, "players/dan/exclude", until="2998-01-01")
    day.post(None, f"rounds/{day.deal('bob')['id']}/finish")
    day.post(None, f"rounds/{day.post('bob', 'rounds', amount=100, **GOLD)['id']}/void", reason="A mistake")

    table = day.post(None, "tables", name="Friday", **GOLD)
    at_table = f"tables/{table['id']}"
    day.post("ann", f"{at_table}/join", display_name="Änne", **WILL_BANK)
    day.post("bob", f"{at_table}/join", **WILL_BANK)
    last = day.deal("bob", table=table)
    day.act("bob", last, "stand")
    day.act("ann", last, "stand")
    day.post("bob", f"{at_table}/leave")
    day.post(None, f"{at_table}/close")

    # This table stays open, and so keeps its last round in Redis.
    quiet = day.seat("house", "bob")
    day.post(None, f"rounds/{day.deal('bob', table=quiet)['id']}/finish")
    day.post("bob", f"tables/{quiet['id']}/leave")

    page = f"rounds?limit=2&until={last['created_at']}"
    day.get(None, f"{page}&cursor={day.get(None, page)['next_cursor']}")
    for path in ("me", f"rounds/{insured['id']}/events", f"{at_table}/events?after=2"):
        day.get("ann", path)
    for path in ("transfers/for-ann", "ledger?player=bob", f"ledger?round={last['id']}"):
        day.get(None, path)


def deal_into_each_phase(day):
    for game, phases in PHASES.items():
        for phase in phases:
            bettor, table = _sit_down(day, game, phase)
            round = day.deal(bettor, "A" if phase == "insurance" else "9", table)
            round = day.act(bettor, round, "stand") if phase == "banker" else round
            assert round["status"] == phase


def bet_in_each_game(day):
    """These rounds are void once the book is opened elsewhere, so nothing is asked about them."""
    for game in PHASES:
        bettor, table = _sit_down(day, game, "betting")
        place = {"table": table["id"]} if table else GOLD
        day.operator.acting_for(bettor).post("rounds", amount=1000, **place).ok()


def _sit_down(day, game, phase):
    players = [f"{game}-{phase}-{role}" for role in ("banker", "bettor")][game != "players" :]
    day.fund(*players)
    if game == "solo":
        return players[-1], None
    return players[-1], day.seat(game, *players)


def _lose_some_play(site):
    """So that each table of what is set aside has a row."""
    site.archive()
    backup, lost = site.back_up_redis(), Day(site.operator, site.redis, site.book)
    lost.fund("eve", "fay")
    site.operator.patch("games/vip", rules={"max_bet": 2000}).ok()
    site.operator.post(f"tables/{site.operator.post('tables', game='vip').ok()['id']}/close").ok()
    lost.play_the_game("hal")
    lost.give_free_bets("hal")
    table = lost.seat("players", "eve", "fay")
    round = lost.deal("fay", table=table, metadata={"level": "1"})
    site.operator.post(f"rounds/{round['id']}/finish").ok()
    lost.compensate("fay")
    lost.create_a_private_table("fay")
    site.operator.post("maintenance").ok()
    site.operator.delete("maintenance").ok()
    hold_a_tournament(site.operator, site.redis, site.book, "lost", "gold", "eve", "fay")
    site.operator.post("players/eve/suspend").ok()
    site.operator.post("players/eve/exclude", forever=True).ok()
    site.operator.post(f"tables/{table['id']}/close").ok()
    site.archive()
    site.restore_redis(backup)
    site.archive()


def _erase_someone(site):
    """Two more erasures are lost in a restore, one of them done. Both are left waiting again."""
    for player in ("zed", "xia"):
        site.operator.acting_for(player).get("me").ok()
    site.operator.delete("players/zed").ok(202)
    site.archive()
    site.trim(after_days=4)
    site.archive()
    backup = site.back_up_redis()
    site.operator.delete("players/xia").ok(202)
    site.archive()
    site.trim(after_days=4)
    site.operator.delete("players/yan").ok(202)
    site.archive()
    site.restore_redis(backup)
    site.archive()


def _begin_to_rank(site):
    """As if the book were large. Its boards are left half built, with a player in their queue."""
    with patch.object(refreshing, "PLAYERS_AT_ONCE", 3), site.database.writing() as connection:
        refreshing.begin(connection, site.book.id)
        now = load(site.redis, site.book, []).now
        refreshing.step(connection, site.book.id, now)
        queue.add(connection, site.book.id, {refreshing.newest_player(connection): now})


def _fail_a_webhook(site):
    with Endpoint(lambda call: 500) as endpoint, closing(Client(networks("127.0.0.1"))) as client:
        id = site.operator.post("webhooks", url=endpoint.url, headers={"X-Gate": "open"}).ok()["id"]
        site.operator.with_key("test-1").post(f"webhooks/{id}/test").ok()
        site.operator.post("players/gus/suspend", reason="Chargeback").ok()
        site.archive()
        limits = (threading.Semaphore() for _ in range(2))
        Sender(SenderResources(site.redis, Archive(site.database), client, *limits), site.book, id).turn()


def _lose_a_wallet(site, wallet):
    """It comes back from the archive, and gets the credit of a lost round again."""
    site.archive()
    backup, hal = site.back_up_redis(), site.operator.acting_for("hal")
    wallet.connect(site.operator, "GEMS").always("credit", fail)
    table = site.operator.post("tables", currency="GEMS", ruleset="classic", bank="house").ok()
    hal.post(f"tables/{table['id']}/join").ok()
    round = hal.post("rounds", table=table["id"], amount=1000).ok()
    site.operator.post(f"rounds/{round['id']}/void", reason="Test").ok()
    site.archive()
    site.restore_redis(backup)
    site.archive()
    wallet.mend()
    wallet.secret = site.operator.post("wallets/GEMS/rotate").ok()["secret"]
    deliver(site)
    site.archive()


def _lose_a_free_bet(site):
    """The wallet has settled its round, so the bet stays used."""
    hal = site.operator.acting_for("hal")
    site.operator.post("games", id="gems", name="Gems", ruleset="classic", currency="GEMS").ok()
    grant(site.operator, "in-gems", "hal", game="gems", count=1).ok()
    site.archive()
    backup = site.back_up_redis()
    # A push gives the bet back.
    while hal.get("me/free-bets").ok()["data"]:
        hal.play_out(hal.post("rounds", free_bet="in-gems", deal=True).ok())
    deliver(site)
    site.archive()
    # The second restore sets aside the grant as the first one left it.
    for _ in range(2):
        site.restore_redis(backup)
        site.archive()
        deliver(site)
        site.archive()


def _owe_a_wallet(site, wallet):
    """With a token, which also leaves its session at a table."""
    wallet.always("credit", fail)
    site.operator.with_key("rotation-1").post("wallets/GEMS/rotate").ok()
    token = site.operator.token_for("hal", rulesets=["classic", "friends"], currencies=["GEMS"], session="s")
    hal = replace(site.operator, secret=token.secret)
    round = hal.post("rounds", currency="GEMS", amount=1000).ok()
    hal.move(round, "bet", amount=400).ok()
    table = site.operator.post("tables", currency="GEMS").ok()
    hal.post(f"tables/{table['id']}/join", **WILL_BANK).ok()


def _play_a_long_round(day):
    """Its earlier steps are put aside."""
    day.fund("ivy")
    ivy = day.operator.acting_for("ivy")
    round = ivy.post("rounds", **GOLD).ok()
    for change in count():
        if day.has(keys.round_log(round["id"])):
            break
        ivy.move(round, "bet", bets=[{"box": 1 + change % 2, "amount": 100}]).ok()
    day.post(None, f"rounds/{round['id']}/void")
    day.get("ivy", f"rounds/{round['id']}/events")


def _leave_something_to_rebuild(site):
    """A balance whose rows the database never had, and a round that is open there, which it returns."""
    source = read_link(site.redis, site.book).source
    with site.database.writing() as connection:
        balances.add_opening(connection, site.book.id, source, {"bob": {"TIN": 0}})
    return site.operator.acting_for("ivy").post("rounds", amount=100, metadata={"level": "2"}, **GOLD).ok()


def _have_an_outage(site):
    """It also leaves the pulse, from which a later release dates the outage that it ends."""
    deadlines.sweep(site.redis, site.book, 0)
    time.sleep(deadlines.OUTAGE_MS / 1000 + 0.1)
    deadlines.sweep(site.redis, site.book, 0)


def stored(day, redis, book):
    """What a set's `site` holds of Redis and of the answers, by the name of its file."""
    # The secret is less its prefix, so that no scanner takes it for one that matters.
    facts = {"secret": day.operator.secret.removeprefix("sk_live_")}
    return {
        "answers": [facts, *day.answers()],
        "book": raw_book.dump_lasting(redis, book),
        "registry": raw_book.dump(redis, raw_book.REGISTRY),
    }


def files_of_a_site(folder):
    # With so short a window the erasures are due at once, so the set opens alike today and in a year.
    with Site(folder / "redis", f"sqlite:///{folder}/archive.sqlite", live=True, hot_seconds=1) as site:
        day, registry = Day(site.operator, site.redis, site.book), ApiKeys(site.redis)
        site.archive()
        attach_new_books(site.redis, read_link(site.redis, site.book).database)
        registry.revoke(registry.create("acme", live=True, name="support", scopes=["read"]))
        temporary = site.operator.post("keys", scopes=["support"], expires_at="2999-01-01").ok()
        site.operator.delete(f"keys/{temporary['id']}").ok()
        site.operator.get("keys").ok()
        KeyEvents(site.stores).publish()
        make_a_past(day)
        revoke_tokens(
            Request(site.redis, Caller(site.book, key=registry.find(site.operator.secret), name="Dana")),
            "gus",
        )
        _lose_some_play(site)
        wallet = site.enter_context(Wallet(hal=5000))
        _lose_a_wallet(site, wallet)
        _lose_a_free_bet(site)
        _erase_someone(site)
        _fail_a_webhook(site)
        _begin_to_rank(site)
        _play_a_long_round(day)
        undealt = day.give_free_bets("joy")
        outlined = _leave_something_to_rebuild(site)
        site.archive()
        for path in ("players/ann/stats", "leaderboard?currency=GOLD", "transfers?player=ann"):
            day.ask_the_archive(path)
        events = site.operator.get("events", types=LASTING_EVENTS).ok()["data"]
        day.ask_the_archive(f"events?types={LASTING_EVENTS}&limit={len(events) - 1}")
        # The database has yet to hear of the rest.
        day.post(None, f"rounds/{undealt['id']}/void")
        day.get(None, "players/joy/free-bets/gift-joy")
        site.operator.post(f"rounds/{outlined['id']}/void").ok()
        deal_into_each_phase(day)
        bet_in_each_game(day)
        _owe_a_wallet(site, wallet)
        _have_an_outage(site)
        files = stored(day, site.redis, site.book)
        hot_window.note_cut(site.redis, site.redis.primary_of(site.book.prefix), ms("2020-02-29T10:05:00Z"))
        primary = raw_book.dump(site.redis, raw_book.PRIMARY, [keys.PULSE, keys.OUTAGES, keys.HOT_SINCE])
        return files | {"primary": primary, "database": raw_database.dump(site.database)}

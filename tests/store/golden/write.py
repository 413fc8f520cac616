"""Writes a new golden set from today's code: `python -m tests.store.golden.write`.

It takes the place of any that this version has. Once a version is released, raise it before writing again.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from blackjack import __version__
from blackjack.engine.events import Batch
from blackjack.engine.pause import Pause
from blackjack.engine.table.state import Table, TableSettings
from blackjack.outbound.signing import Secrets
from blackjack.redis_client import Redis
from blackjack.service.access.guests import DEMO_OPERATOR
from blackjack.service.background.trimmer import trim
from blackjack.service.core.caller import Caller, Request
from blackjack.service.history.personal_data.erasure import erase_player
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import codec, records
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.games import Game, GameCount
from blackjack.store.format.tournaments import Entrant, Entry, Tournament
from blackjack.store.history import quarters
from blackjack.store.keys import Book
from blackjack.store.outbox.link import attach, detach
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.saving import tally
from blackjack.store.snapshot import load
from tests.books.play import deal_at, leave_open, play, seat
from tests.console.staff import signed_in
from tests.free_bets.grants import grant, play_free
from tests.store.golden import raw_book
from tests.store.golden.samples import FOLDER, meaning, records_in, steady, unpack
from tests.store.golden.write_site import files_of_a_site
from tests.support.calendar import ms
from tests.support.client import Client
from tests.support.endpoint import LOOPBACK
from tests.support.redis_process import wait_until
from tests.support.redis_servers import Standalone
from tests.support.server import Server
from tests.support.wallet import Wallet, fail
from tests.tournaments import cup

TYPES = {
    "round": records.RoundRecord,
    "table": Table,
    "family": records.TableGroup,
    "invite": records.Invite,
    "maintenance": Pause,
    "player": records.Account,
    "ruleset": records.Ruleset,
    "game": Game,
    "game-count": GameCount,
    "tournament": Tournament,
    "entry": Entry,
    "entrant": Entrant,
    "transfer": records.TransferRecord,
    "adjustment": records.Adjustment,
    "freebet": FreeBetGrant,
    "token": records.Token,
    "console-session": records.ConsoleAccess,
    "outside-currencies": records.ExternalCurrencies,
    "outside-wallet": records.ExternalWallet,
    "wallet-call": records.WalletCall,
    "debited": records.Debited,
    "webhooks": records.Webhooks,
    "receipt": records.Receipt,
    "ledger": records.LedgerEntry,
    "outbox": records.OutboxEntry,
    "table-events": records.TableLogEntry,
}


def play_a_day(operator, redis, book):
    """Something of every kind. Returns the ids that the tests play on from."""
    ann, bob, cat = map(operator.acting_for, ("ann", "bob", "cat"))
    play(operator, "ann")
    # The split is from a real shuffle, so that it can be verified. The rounds before it are trimmed.
    while True:
        list(trim(redis, book, before=2**45))
        split = ann.post("rounds", amount=100, deal=True, client_seed="lucky-7").ok()
        if "split" in split["you"]["actions"]:
            break
        ann.play_out(split)
    ann.play_out(ann.act(split, "split").ok())

    attach(redis, book, "golden")
    signed_in(operator, name="Dana", scopes=["read"])
    operator.post("rulesets", id="raked", rules={"rake": {"basis_points": 333, "cap": 60}}).ok()
    operator.post("rulesets", id="vegas", rules={"blackjack_pays": [6, 5], "surrender": "late"}).ok()
    order = {"reference": "order-1", "player": "ann", "direction": "in", "amount": 5000}
    operator.post("transfers", **order, metadata={"shop": "café"}).ok()
    insured = ann.move(leave_open(operator, "ann", dealer="KD AC"), "insure", accept=True).ok()
    goodwill = {"reference": "ticket-1", "player": "ann", "amount": 300, "reason": "Goodwill"}
    operator.post(f"rounds/{insured['id']}/adjustments", **goodwill).ok()
    operator.stack("6S 5H", dealer="TD 7C", draws="KS", player="ann")
    open = ann.with_key("game-1").post("rounds", ruleset="vegas", amount=1000, deal=True).ok()

    lasting = {"cut_card": 200, "double_for_less": True, "charlie": 5, "rounding": "down"}
    operator.post("rulesets", id="lasting", rules=lasting).ok()
    eve = operator.acting_for("eve")
    eve.play_out(eve.post("rounds", ruleset="lasting", amount=100, deal=True).ok())
    operator.stack("5S 6H", dealer="TD 7C", draws="KS", player="eve")
    eve.act(eve.post("rounds", ruleset="lasting", amount=1000, deal=True).ok(), "double", amount=300).ok()
    # With no bet, since it is void once the book is opened elsewhere.
    eve.post("rounds", ruleset="lasting").ok()

    game = {"id": "vip", "name": "VIP", "ruleset": "classic", "currency": "PLAY", "rules": {"cut_card": 200}}
    operator.post("games", **game, metadata={"team": "ops"}).ok()
    named = operator.post("keys", name="Live ops", scopes=["manage"]).ok(201)
    Client(operator.port, named["secret"]).patch("games/vip", rules={"max_bet": 5000}).ok()
    ivy = operator.token_for("ivy", games=["vip"])
    ivy.play_out(ivy.post("rounds", amount=100, deal=True).ok())
    seat(operator, "ivy", game="vip")
    grant(operator, "welcome", "joy", promotion="spring").ok()
    play_free(operator, "6S 5H", "double", "KS", player="joy")

    for id in ("done", "cup"):
        cup.create(operator, "jay", "kim", id=id, game="cup", prizes=[{"pool_basis_points": 7000}])
        cup.play(operator, "jay", 1000, id=id)
        cup.disqualify(operator, "kim", id).ok()
    cup.end(operator, "done")
    cup.deal(operator, "jay").ok()

    with_a_bot = seat(operator, "gus", bank="house")
    operator.post(f"tables/{with_a_bot['id']}/bots", amount=500).ok()
    wait_until(lambda: redis.call("EXISTS", book.key(keys.chart("friends"))), "the bots' chart", 120)
    closed = seat(operator, "cat", bank="house")
    operator.post(f"tables/{closed['id']}/close").ok()
    deserted = seat(operator, "fay", bank="house")
    deal_at(operator, deserted, "fay")
    operator.acting_for("fay").post(f"tables/{deserted['id']}/leave", when="now").ok()
    lobby = seat(operator, "fay", "gus", "hal", seats=2, overflow=True)
    operator.post(f"tables/{lobby['id']}/kick", player="fay", ban=True).ok()
    operator.send("PATCH", f"tables/{lobby['id']}", b'{"name":"Lobby"}').ok()
    private = operator.acting_for("hal").post("tables", private=True).ok()
    operator.acting_for("gus").post("tables/join", code=private["invite_code"]).ok()
    operator.acting_for("gus").post("tables/join", code="wrong").refused("not_found")
    operator.post("maintenance", message="Back soon").ok()
    operator.delete("maintenance").ok()
    table = seat(operator, "bob", "cat", name="Friday", turn_seconds=30)
    operator.stack("9S 9H", dealer="TD 7C", table=table["id"])
    pair = [{"type": "pair", "amount": 100}]
    first = cat.post("rounds", table=table["id"], amount=1000, side_bets=pair, deal=True).ok()
    bob.act(cat.act(first, "stand").ok(), "stand").ok()
    at_table = deal_at(operator, table, "bob")

    operator.stack("AS KH", dealer="TD 7C", player="bob")
    erase_player(Request(redis, Caller(book), archive=object()), "zed", hot_seconds=10**9)
    operator.post("players/dan/suspend", until="2999-01-01", reason="Chargeback").ok()
    operator.post("players/dan/exclude", until="2998-01-01", reason="At his own request").ok()
    for limits in ({"loss_per_day": 5000, "loss_per_month": 9000}, {"loss_per_day": 7000}):
        operator.post("players/fay/limits", **limits).ok()
    operator.stack("TS 7H", dealer="TD 9C", player="fay")
    fay = operator.acting_for("fay")
    fay.play_out(fay.post("rounds", amount=1000, deal=True).ok())
    operator.token_for("ann", rulesets=["vegas"], currencies=["PLAY"])
    guest = Client(operator.port).post("demo/guests").ok()
    Client(operator.port).post("demo/guests", guest_pass=guest["guest_pass"]).ok()
    Client(operator.port, guest["token"]).post("tables").ok()
    return {"split": split["id"], "open": open["id"], "at_table": at_table["id"], "table": table["id"]}


def add_a_webhook(redis, book):
    """By hand, since the route needs a database. It is paused, so that the opened book calls nobody."""
    commit = Commit(load(redis, book, [keys.WEBHOOKS]))
    now, url = commit.snapshot.now, "http://127.0.0.1:9000/blackjack"
    secrets = Secrets.new().rotated(now)
    webhook = records.Webhook("wh_1", url, ["round.ended"], 50, secrets, now, 7, 8, 9, paused=True)
    commit.put(keys.WEBHOOKS, records.Webhooks([webhook]))
    commit.send(redis)


def pack_an_old_day(redis, book):
    """Its ledger rows would have been trimmed long ago. Returns the document that holds its quarters."""
    for at in ("2020-02-29T10:05:00Z", "2020-02-29T20:05:00Z"):
        commit = Commit(load(redis, book, [keys.PULSE]))
        now, commit.snapshot.now = commit.snapshot.now, ms(at)
        tally(commit, {"PLAY deposits": 500})
        commit.send(redis)
    list(quarters.pack_past_days(redis, book, now))
    return redis.call("HVALS", book.key(keys.quarters("2020-02-29")))[0]


def owe_a_wallet(server, redis):
    """In a book that gives only samples, since one that was opened again would call its wallet."""
    operator = Client(server.port, ApiKeys(redis).create("outside", live=False))
    with Wallet(ann=5000) as wallet:
        wallet.connect(operator, "GEMS").always("credit", fail)
        ann = operator.token_for("ann", session="s-1")
        round = ann.post("rounds", currency="GEMS", amount=1000).ok()
        ann.move(round, "bet", amount=400).ok()
        operator.post("wallets/GEMS/rotate").ok()
        return raw_book.dump_lasting(redis, Book.of("outside", live=False))


def answers_of(operator, ids):
    rounds = [f"rounds/{ids[name]}" for name in ("split", "open", "at_table")]
    paths = [*rounds, f"{rounds[0]}/events", f"tables/{ids['table']}", "rulesets/vegas", "transfers/order-1"]
    paths += ["players/ann", "players/dan", "ledger", "ledger?player=bob", "reports/summary"]
    paths += ["games/vip", "games/vip/versions", "adjustments/ticket-1", "players/joy/free-bets"]
    paths += ["tournaments/done", "tournaments/done/standings", "tournaments/cup/standings"]
    paths.append("reports/summary?until=2020-02-29T12:00:00Z")
    return {path: steady(operator.get(path).ok()) for path in paths}


def samples_of(redis, book, commands, packed_quarters):
    """The smallest of each kind, then any that holds a record not seen yet, then each type of event."""
    found = [
        ("document", type, redis.call("HVALS", name)[0])
        for name, type in ((keys.BOOKS, records.BookRecord), (keys.API_KEYS, records.ApiKey))
    ]
    found.append(("document", records.PackedQuarters, packed_quarters))
    # Only SQL stores these two records.
    protections = load(redis, book, [keys.account("dan")]).account("dan").protections
    found.append(("document", records.Protections, codec.pack_document(protections)))
    setup = records.TableSetup(TableSettings(name="Friday", overflow=True), 1_893_492_000_000, "tbl_1", True)
    found.append(("document", records.TableSetup, codec.pack_document(setup)))
    # This book has no archive, and so no deliveries.
    attempt = records.WebhookAttempt(1_893_492_000_000, 12, 500, "The endpoint answered 500.", 2, 7, 9)
    found.append(("entry", records.WebhookAttempt, codec.pack_entry(attempt)))
    for command, name, *rest in commands:
        if type := TYPES.get(keys.parse(name)[0]):
            form, text = ("document", rest[0]) if command == "SET" else ("entry", rest[rest.index("e") + 1])
            found.append((form, type, raw_book.as_bytes(text)))
    events = [
        ("event", event.__class__, msgspec.msgpack.encode(event))
        for form, type, data in found
        for batch in _batches(unpack(form, data, type))
        for event in batch.events
    ]
    samples, seen = [], set()
    for form, type, data in [*sorted(events, key=lambda each: -len(each[2])), *sorted(found, key=_size)]:
        meant = meaning(unpack(form, data, type))
        if new := set(records_in(meant)) - seen:
            seen |= new
            samples.append({"form": form, "type": type.__name__, "bytes": data.hex(), "meaning": meant})
    return samples


def _size(sample):
    return len(sample[2])


def _batches(record):
    if isinstance(record, records.RoundRecord):
        return [msgspec.msgpack.decode(packed, type=Batch) for packed in record.log]
    return [record.batch] if isinstance(record, records.TableLogEntry) else []


def write(folder):
    with (
        TemporaryDirectory() as data,
        Standalone(Path(data)) as setup,
        Server(setup.url, 1, LOOPBACK, ["--demo"]) as server,
    ):
        # The demo's, so that it has the guests too.
        redis, book = Redis(setup.url), Book.of(DEMO_OPERATOR, live=False)
        operator = Client(server.port, ApiKeys(redis).create(DEMO_OPERATOR, live=False))
        ids = play_a_day(operator, redis, book)
        add_a_webhook(redis, book)
        packed_quarters = pack_an_old_day(redis, book)
        outbox = raw_book.dump(redis, book, [keys.OUTBOX])
        # So that a server with no archive may open the book.
        detach(redis, book)
        answers = answers_of(operator, ids)
        commands = raw_book.dump_lasting(redis, book)
        samples = samples_of(redis, book, commands + outbox + owe_a_wallet(server, redis), packed_quarters)
    with TemporaryDirectory() as data:
        site = files_of_a_site(Path(data))
    save(folder, {"records": samples, "book": commands, "answers": [ids, *answers.items()]})
    save(folder / "site", site)


def save(folder, files):
    folder.mkdir(exist_ok=True)
    for name, rows in files.items():
        (folder / f"{name}.json").write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")


if __name__ == "__main__":
    write(FOLDER / __version__)

"""The names of all Redis keys and channels.

Text from users always comes last in a name, so it can neither reach another key nor change the hash tag.

A book's keys are `bj:{BOOK}:NAME`, and most of the names below are that last part. Only receipts, their
secrets, claims, tokens, sessions, leases and the counters of limits expire. Nothing that holds money does.
"""

import base64
import hashlib
from typing import NamedTuple

BOOKS = "bj:{registry}:books"
"""The list of all books."""
API_KEYS = "bj:{registry}:api-keys"
"""The hash of all API keys, and the channel that announces changes to it."""
API_KEY_USES = "bj:{registry}:api-key-uses"
"""When each API key was last used, by its id."""
PROBE = "bj:{registry}:probe"
"""Written by `/readyz`, to see that Redis takes writes."""
DATABASE = "bj:{registry}:database"
"""Identifies the archive, so that a new book has its outbox before its first commit."""


class Book(NamedTuple):
    """One operator in one mode. Its keys share a hash tag, so each commit is atomic on a cluster too."""

    id: str

    @classmethod
    def of(cls, operator: str, live: bool) -> "Book":
        return cls(("l" if live else "t") + hashlib.sha256(operator.encode()).hexdigest()[:11])

    @property
    def live(self) -> bool:
        return self.id[0] == "l"

    @property
    def prefix(self) -> str:
        return f"bj:{{{self.id}}}:"

    def key(self, name: str) -> str:
        return self.prefix + name


def book_of(whole_key: str) -> Book:
    return Book(whole_key.partition("{")[2].partition("}")[0])


REGISTRY = book_of(BOOKS)
"""Stands for the registry where a book is expected. It is no book, but has a slot and an epoch like one."""


# Documents.


def round(id: str) -> str:
    """The round, its events and the receipts of its moves."""
    return "round:" + id


def round_log(id: str) -> str:
    """The earlier steps of a round that has had very many."""
    return "round-log:" + id


def table(id: str) -> str:
    """The table's settings, seats, next seed and turn of the bank."""
    return "table:" + id


def table_group(first: str) -> str:
    """Exists while the group's first table is open. The overflow tables link to it."""
    return "family:" + first


def invite(code: str) -> str:
    """The document that leads from an invite code to its table. The code is hashed, as names are logged."""
    return "invite:" + hashlib.sha256(code.encode()).hexdigest()[:32]


def account(player: str) -> str:
    """The player's next seed, lasting shoes, bets to repeat and protections. Their money is in `wallet`."""
    return "player:" + player


def ruleset(id: str) -> str:
    return "ruleset:" + id


def game(id: str) -> str:
    """The game as it is now. It links to its rule set, and its tables link to it."""
    return "game:" + id


def game_version(id: str, version: int) -> str:
    return f"game-version:{version}:{id}"


def game_ruleset(id: str) -> str:
    """The name of a game's own rule set in an outbox entry. Its key is named like any rule set's."""
    return "game-ruleset:" + id


GAME_COUNT = "game-count"


def chart(ruleset: str) -> str:
    """The rule set's strategy chart, for bots."""
    return "chart:" + ruleset


def transfer(reference: str) -> str:
    return "transfer:" + reference


def adjustment(reference: str) -> str:
    return "adjustment:" + reference


def token(secret: str) -> str:
    return "token:" + hashlib.sha256(secret.encode()).hexdigest()


def receipt(player: str | None, idempotency_key: str) -> str:
    """A receipt that has a key of its own. `store/receipts.py` describes the `receipts:` hashes."""
    scoped_key = f"{player or ''} {idempotency_key}"
    return "receipt:" + hashlib.blake2b(scoped_key.encode(), digest_size=16).hexdigest()


def receipt_search(player: str | None, receipt_name: str) -> str:
    """Asks a script to look for a receipt in the player's `receipts` hashes. No key has this name.

    The name holds the hex digits that choose the next hash when one is full, and then the receipt's field.
    """
    digits = parse(receipt_name)[1]
    field = base64.b64encode(bytes.fromhex(digits[:16]))[:10].decode()
    return f"receipt-search:{digits[-5:]}:{field}:{player or ''}"


def owner_of_receipts(name: str) -> str | None:
    """The player whose `receipts` hash this is, or None for the operator's."""
    return name.split(":", 2)[2] or None


def console_link(secret: str) -> str:
    return "console-link:" + hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def console_session(secret: str) -> str:
    return "console-session:" + hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def console_sign_ins(key_id: str) -> str:
    return "console-sign-ins:" + key_id


def secret_seed(seed: str) -> str:
    """The name in a receipt of a new API key or console link. No Redis key has this name."""
    return "secret-seed:" + seed


def issued_secret(receipt_name: str) -> str:
    """A string: the secret that a request was given, kept for a retry. It expires with the receipt."""
    return "issued-secret:" + parse(receipt_name)[1]


def commit(id: bytes) -> str:
    """The receipt of a request that brought no key of its own."""
    return "receipt:" + id.hex()


def parse(name: str) -> tuple[str, str]:
    """A document's kind and id."""
    kind, _, id = name.partition(":")
    return kind, id


# Keys that a commit checks besides its documents. load.lua has these names too.

EPOCH = "epoch"
"""A random value that holds while the book stays in one primary's memory. See epoch.lua."""
TERMS = "terms"
"""A random value that changes with the pause, and with any account, except through its own solo play."""
MAINTENANCE = "maintenance"
"""The document of the latest pause, and the name of the deadline at which it ends."""


# Money.

LEDGER = "ledger"
"""A stream. An entry's id is the `seq` of its last posting and then its time."""
LEDGER_HEAD = "ledger-head"
"""The id of the ledger's latest entry."""
SUMMARY_DAYS = "summary-days"
TRIMMED = "trimmed"
"""A hash: the `seq` up to which the ledger has been trimmed, and what those entries came to."""
TRIM_LEASE = "trim-lease"
TABLES_TO_TRIM = "tables-to-trim"
KEPT_ROUNDS = "kept-rounds"
HOT_SINCE = "hot-since"
"""The time up to which history was trimmed to make room. Each primary has one, and books do not."""


def wallet(player: str) -> str:
    """A hash with the fields `CURRENCY` (available), `CURRENCY:in_play` and `CURRENCY:lost`.

    The last is the day's net loss, under loss limits. With an external wallet nothing is available:
    `CURRENCY:word` is the last known balance, and the fields of `PendingTotals` count the pending calls.
    """
    return "wallet:" + player


def player_ledger(player: str) -> str:
    """A list of the `seq` of each ledger entry that touches the player."""
    return "player-ledger:" + player


def opening_balances(player: str) -> str:
    """A hash of what the player's trimmed ledger entries came to."""
    return "opening-balances:" + player


def summary(day: str) -> str:
    """A hash of one UTC day's totals. The sorted set `SUMMARY_DAYS` lists the days."""
    return "summary:" + day


def quarters(day: str) -> str:
    """A hash of the same totals by quarter of an hour. See `store/history/quarters.py`."""
    return "quarters:" + day


def funded(currency: str) -> str:
    """Exists once a transfer has brought this currency in. It can then have no external wallet."""
    return "funded:" + currency


# External wallets.

EXTERNAL_CURRENCIES = "outside-currencies"
"""The document that lists the currencies held in external wallets. load.lua has this name too."""


def external_wallet(currency: str) -> str:
    """The document with the wallet's URL, headers and secrets. The secrets sign calls, so are not hashed."""
    return "outside-wallet:" + currency


def wallet_error(currency: str) -> str:
    """A string with the time and the reason of the wallet's latest failure."""
    return "wallet-error:" + currency


def wallet_call(token: str) -> str:
    """The document of a pending debit, credit or rollback. A debit's rollback replaces the debit."""
    return "wallet-call:" + token


def due_calls(currency: str) -> str:
    """A sorted set of the pending calls, scored by when to send each or roll it back."""
    return "due-calls:" + currency


def pending_calls(currency: str) -> str:
    """A sorted set of the pending calls, scored by when each was made."""
    return "pending-calls:" + currency


def call_failures(currency: str) -> str:
    """A hash of how often each pending call has failed."""
    return "call-failures:" + currency


def player_calls(player: str) -> str:
    """A sorted set of the player's pending calls, and of the open rounds that owe them a closing credit."""
    return "player-calls:" + player


def debited(round: str) -> str:
    """The document that lists the players whom an open round owes a closing credit."""
    return "debited:" + round


def claim(receipt_name: str) -> str:
    """A string that names the pending debit which holds an idempotency key, until the debit's deadline."""
    return "claim:" + parse(receipt_name)[1]


def used_debit(token: str) -> str:
    """Exists for a few minutes after a move used this debit, in case the reply to its commit was lost."""
    return "used-debit:" + token


def sessions(player: str) -> str:
    """A hash of the session, by currency, with which to debit the player when they are the banker."""
    return "sessions:" + player


# Indexes: sorted sets in the order of their members, which begin with the time of creation.

PLAYERS = "players"
ROUNDS = "rounds"
OPEN_ROUNDS = "open-rounds"
TABLES = "tables"
LISTED_TABLES = "listed-tables"
RULESETS = "rulesets"
GAMES = "games"
GAME_RULESETS = "game-rulesets"
GAME_VERSIONS = "game-versions"


def player_rounds(player: str) -> str:
    return "player-rounds:" + player


def player_open_rounds(player: str) -> str:
    return "player-open-rounds:" + player


def round_adjustments(round: str) -> str:
    """The references of a round's adjustments, until they are trimmed. Its members begin with no time."""
    return "round-adjustments:" + round


def table_rounds(table: str) -> str:
    return "table-rounds:" + table


def game_tables(game: str) -> str:
    """The game's open tables."""
    return "game-tables:" + game


def player_tables(player: str) -> str:
    return "player-tables:" + player


def overflow_tables(first: str) -> str:
    """A group's unclosed overflow tables. Unlike the other indexes, it is scored by `table_groups.rank`."""
    return "twins:" + first


# Tournaments.

TOURNAMENTS = "tournaments"
OPEN_TOURNAMENTS = "open-tournaments"


def tournament(id: str) -> str:
    """The document with the tournament's terms, its stage, and its prizes once they are fixed."""
    return "tournament:" + id


def entry(id: str) -> str:
    """The document with an entrant's chips, rounds, seeds, shoe and prize."""
    return "entry:" + id


def entrant(tournament: str, player: str) -> str:
    """The document that leads to a player's entry. A tournament's id has no colon, so the name is unique."""
    return f"entrant:{tournament}:{player}"


def tournament_entries(tournament: str) -> str:
    return "tournament-entries:" + tournament


def player_entries(player: str) -> str:
    return "player-entries:" + player


def standings(tournament: str) -> str:
    """A sorted set of the entries, scored by minus their chips, or by 1 if they have no rank."""
    return "standings:" + tournament


# Free bets. A grant's member of each of these sets is its time of creation and then its reference.

FREE_BETS = "free-bets"
ENDING_FREE_BETS = "ending-free-bets"
"""The grants that have no open round, scored by the time from which they can leave Redis."""


def free_bet(reference: str) -> str:
    """A grant of free bets. Its kind has no hyphen, since rounds link to it."""
    return "freebet:" + reference


def player_free_bets(player: str) -> str:
    return "player-free-bets:" + player


def live_free_bets(player: str) -> str:
    """The player's grants that are neither spent nor revoked, scored by when they expire."""
    return "live-free-bets:" + player


# The archive.

ARCHIVE = "archive"
"""A hash: the book's link to its archive. `store/outbox/link.py` lists the fields."""
ARCHIVE_LEASE = "archive-lease"
REBUILD_LEASE = "rebuild-lease"
ERASURES = "erasures"
"""A sorted set of the players who are being erased, scored by time."""
OUTBOX = "outbox"
"""A stream, and the channel that wakes the archiver."""


FEED = "feed"
"""The channel on which the archiver announces new events in the feed."""


def erasure(alias: str) -> str:
    """The name of an erasure in an outbox entry. No key has this name."""
    return "erasure:" + alias


def protections(player: str) -> str:
    """The name of a player's protections in an outbox entry. They are stored in the account."""
    return "protections:" + player


def table_settings(id: str) -> str:
    """The name of a table's settings in an outbox entry. They are stored in the table."""
    return "table-settings:" + id


WEBHOOKS_COPY, PAUSE_COPY = "webhooks:webhooks", "pause:maintenance"
"""The names of the webhooks and of the pause in an outbox entry. No key has these names."""


def named_after(player: str) -> list[str]:
    """The keys named after a player, which an erasure renames to the alias. The account comes first."""
    money = (account, wallet, player_ledger, opening_balances, player_calls, sessions)
    indexes = (player_rounds, player_open_rounds, player_entries, player_tables)
    grants = (player_free_bets, live_free_bets)
    counts = (guest_renewals, new_tables, seat_changes, undealt_rounds, wrong_codes, rate_limit_bucket)
    return [name_of(player) for name_of in (*money, *indexes, *grants, *counts)]


REFERENCED = ("transfer:", "adjustment:", "freebet:")
"""Prefixes of the documents that are named by an operator's reference, which must work only once."""


def reference_digest(name: str) -> tuple[int, list[str]]:
    """The digest that is kept of a trimmed transfer, adjustment or grant, and the sets that may hold it.

    The sets form levels, each with 16 times as many sets as the one before.
    """
    kind, reference = parse(name)
    # A reference has no space, so an adjustment's text cannot be that of a transfer.
    text = reference if kind == "transfer" else f"{kind} {reference}"
    digest = hashlib.blake2b(text.encode(), digest_size=12).digest()
    return int.from_bytes(digest[:8], signed=True), ["references:" + digest[8:].hex()[:n] for n in range(7)]


# Webhooks.

WEBHOOKS = "webhooks"
"""The document with all of the book's webhooks, and their secrets and headers."""
WEBHOOK_TESTS = "webhook-tests"


def webhook(id: str) -> str:
    """The name of a webhook in a receipt. No key has this name."""
    return "webhook:" + id


def webhook_attempts(id: str) -> str:
    """A list of the webhook's latest tries."""
    return "webhook-attempts:" + id


def webhook_test(id: str) -> str:
    """The outcome of a test event, kept for a day for a retry."""
    return "webhook-test:" + id


def webhook_lease(id: str) -> str:
    return "webhook-lease:" + id


# Hourly counts.

GUESTS = "guests"


def guests_from(network: str) -> str:
    return "guests-from:" + network


def guest_renewals(player: str) -> str:
    return "guest-renewals:" + player


def new_tables(player: str) -> str:
    return "new-tables:" + player


def seat_changes(player: str) -> str:
    return "seat-changes:" + player


def wrong_codes(player: str) -> str:
    return "wrong-codes:" + player


def undealt_rounds(player: str) -> str:
    return "undealt-rounds:" + player


# Deadlines, outages and revocations.

DEADLINES = "deadlines"
"""The sorted set of deadlines, and the channel that announces those that are near."""
PULSE = "pulse"
"""When a primary was last served. Release 1.0 kept one for each book, which the first sweep deletes."""
OUTAGES = "outages"
"""A list of the primary's latest outages, each as `START-END`. Every read fetches `LAST_OUTAGE`."""
LAST_OUTAGE = "last-outage"
CHECKED_EPOCH = "checked-epoch"
"""The epoch in which the changes that Redis had lost were last applied again."""
REVOKED_KEYS = "revoked-keys"
"""A hash of the book's revoked API keys, for when the registry cannot be reached."""
REVOCATIONS = "revocations"
"""The channel that announces revoked keys, tokens and bans.

A table's own channel has the name of its document.
"""


def ejection(player: str) -> str:
    """The name of the deadline at which a sweeper finishes a player's ejection. No key has this name."""
    return "ejection:" + player


def primary_prefix(number: int) -> str:
    """The prefix of the keys that belong to a primary and not to a book, such as `OUTAGES`."""
    return f"bj:{{primary-{number}}}:"


def is_revocations(channel: str) -> bool:
    return channel.partition("}:")[2] == REVOCATIONS


def rate_limit_bucket(player: str) -> str:
    """An empty string. Its time to live is how long until the player's whole rate limit is back."""
    return "request-debt:" + player


def table_events(table: str) -> str:
    """A stream with an entry for each step at the table, under the `seq` of the step's last event."""
    return "table-events:" + table

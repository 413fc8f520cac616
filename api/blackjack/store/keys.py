"""The names of all Redis keys and channels.

Text from users always comes last in a name, so it can neither reach another key nor change the hash tag.
"""

import base64
import hashlib
from typing import NamedTuple

BOOKS = "bj:{registry}:books"
API_KEYS = "bj:{registry}:api-keys"
"""The hash of all API keys, and the channel that announces changes to it."""
API_KEY_USES = "bj:{registry}:api-key-uses"
PROBE = "bj:{registry}:probe"
DATABASE = "bj:{registry}:database"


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
    return "round:" + id


def round_log(id: str) -> str:
    """The earlier steps of a round that has had very many."""
    return "round-log:" + id


def table(id: str) -> str:
    return "table:" + id


def table_group(first: str) -> str:
    return "family:" + first


def invite(code: str) -> str:
    """The code is hashed, because the log names a document that is damaged."""
    return "invite:" + hashlib.sha256(code.encode()).hexdigest()[:32]


def account(player: str) -> str:
    return "player:" + player


def ruleset(id: str) -> str:
    return "ruleset:" + id


def game(id: str) -> str:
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
    scoped_key = f"{player or ''} {idempotency_key}"
    return "receipt:" + hashlib.blake2b(scoped_key.encode(), digest_size=16).hexdigest()


def receipt_search(player: str | None, receipt_name: str) -> str:
    """Asks a script to look for a receipt in the player's `receipts` hashes. No key has this name.

    It has the digits that lead from a full hash to the next, and then the receipt's field.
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
TERMS = "terms"
"""A random value that changes with the pause, and with any account, except through its own solo play."""
MAINTENANCE = "maintenance"
"""The document of the latest pause, and the name of the deadline at which it ends."""


# Money.

LEDGER = "ledger"
LEDGER_HEAD = "ledger-head"
SUMMARY_DAYS = "summary-days"
TRIMMED = "trimmed"
TRIM_LEASE = "trim-lease"
TABLES_TO_TRIM = "tables-to-trim"
KEPT_ROUNDS = "kept-rounds"
HOT_SINCE = "hot-since"
"""A primary's, not a book's."""


def wallet(player: str) -> str:
    return "wallet:" + player


def player_ledger(player: str) -> str:
    return "player-ledger:" + player


def opening_balances(player: str) -> str:
    return "opening-balances:" + player


def summary(day: str) -> str:
    return "summary:" + day


def quarters(day: str) -> str:
    return "quarters:" + day


def funded(currency: str) -> str:
    return "funded:" + currency


# External wallets.

EXTERNAL_CURRENCIES = "outside-currencies"
"""The document that lists the currencies held in external wallets. load.lua has this name too."""


def external_wallet(currency: str) -> str:
    return "outside-wallet:" + currency


def wallet_error(currency: str) -> str:
    return "wallet-error:" + currency


def wallet_call(token: str) -> str:
    return "wallet-call:" + token


def due_calls(currency: str) -> str:
    return "due-calls:" + currency


def pending_calls(currency: str) -> str:
    return "pending-calls:" + currency


def call_failures(currency: str) -> str:
    return "call-failures:" + currency


def player_calls(player: str) -> str:
    return "player-calls:" + player


def debited(round: str) -> str:
    return "debited:" + round


def claim(receipt_name: str) -> str:
    return "claim:" + parse(receipt_name)[1]


def used_debit(token: str) -> str:
    return "used-debit:" + token


def sessions(player: str) -> str:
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
    return "tournament:" + id


def entry(id: str) -> str:
    return "entry:" + id


def entrant(tournament: str, player: str) -> str:
    """A tournament's id has no colon, so no other pair of ids gives the same name."""
    return f"entrant:{tournament}:{player}"


def tournament_entries(tournament: str) -> str:
    return "tournament-entries:" + tournament


def player_entries(player: str) -> str:
    return "player-entries:" + player


def standings(tournament: str) -> str:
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
ARCHIVE_LEASE = "archive-lease"
REBUILD_LEASE = "rebuild-lease"
ERASURES = "erasures"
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
WEBHOOK_TESTS = "webhook-tests"


def webhook(id: str) -> str:
    """The name of a webhook in a receipt. No key has this name."""
    return "webhook:" + id


def webhook_attempts(id: str) -> str:
    return "webhook-attempts:" + id


def webhook_test(id: str) -> str:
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
OUTAGES = "outages"
LAST_OUTAGE = "last-outage"
CHECKED_EPOCH = "checked-epoch"
REVOKED_KEYS = "revoked-keys"
REVOCATIONS = "revocations"
"""The channel that announces revoked keys, tokens and bans.

A table's own channel has the name of its document.
"""


def ejection(player: str) -> str:
    """The name of the deadline that sees a player's ejection through. No key has this name."""
    return "ejection:" + player


def primary_prefix(number: int) -> str:
    """The prefix of the keys that belong to a primary and not to a book, such as `OUTAGES`."""
    return f"bj:{{primary-{number}}}:"


def is_revocations(channel: str) -> bool:
    return channel.partition("}:")[2] == REVOCATIONS


def rate_limit_bucket(player: str) -> str:
    return "request-debt:" + player


def table_events(table: str) -> str:
    return "table-events:" + table

"""A request's receipt, which records that it was carried out so that a retry is not carried out again."""

import os
from math import ceil

from blackjack.service.core.caller import Request
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store import keys, receipts
from blackjack.store.commit import Commit
from blackjack.store.format import codec
from blackjack.store.format.records import Receipt
from blackjack.store.receipts import DAY_MS, MoveReceipt
from blackjack.store.snapshot import Snapshot, load_safely

RECEIPT_SECONDS = 24 * 60 * 60
"""How long a receipt is kept at least. In a hash it can last twice as long."""
UNKEYED_RECEIPT_SECONDS = 120
"""How long the receipt of a request with no Idempotency-Key is needed. No request retries for this long."""

# The bytes of Redis's memory that a token's request is charged.
FIELD_BYTES = 20
"""For a receipt in a hash, besides its value."""
OWN_KEY_BYTES = 300
HISTORY_BYTES = 200
"""For the events and the ledger entry of a change of bet whose receipt does not fit in its round."""
RESERVE = 1.05
"""How far past the limit a player can still do what ends or restricts play, such as leaving a table."""


class RequestReceipt:
    """Every request has a receipt, so that a commit whose reply is lost is found done and not played again.

    A receipt is kept in one of three places:

    - The receipt of a move is kept in its round.
    - The small hashes of `store/receipts.py` keep the receipts of requests that open a round, of the
      operator's requests, and of a token's requests that have no Idempotency-Key.
    - Any other receipt has a Redis key of its own, as all had in release 1.1.

    A player's move therefore reads that one key and no hash, which keeps it cheap.
    """

    __slots__ = (
        "_id",
        "_own_key",
        "_request",
        "_round",
        "_search",
        "_was_sent",
        "for_round",
        "name",
        "names",
    )

    def __init__(self, request: Request, round: str | None, own_key: bool) -> None:
        """`round` is the id of the round that the request is a move in."""
        caller, key = request.caller, request.idempotency_key
        self._request = request
        self._round = round
        self._own_key = own_key
        self._was_sent = False
        self._search: str | None = None
        self._id = id = os.urandom(12)
        self.name = keys.commit(id) if key is None else keys.receipt(caller.player, key)
        self.names = [self.name] if key else []
        """What to read. These must come first among a snapshot's names."""
        if (key or caller.token) and not (round and caller.player):
            self._read_hashes()
        # A round also notes the key that opened it, so that a move which uses that key again is refused.
        self.for_round: MoveReceipt | None = None
        if round or (key and caller.player):
            digest = receipts.key_digest(key) if key else id[6:]
            self.for_round = MoveReceipt(round, caller.player, digest, id, request.fingerprint)

    def find(self, snapshot: Snapshot) -> Receipt | None:
        """The receipt of an earlier try. Refuses if the key was used for a different request."""
        receipt = self._look_in(snapshot)
        request = self._request
        if receipt and request.idempotency_key and not request.fingerprint.startswith(receipt.fingerprint):
            detail = "This Idempotency-Key was used for a different request. Give each request its own."
            raise ServiceRefusal("idempotency_key_reused", detail, errors=[{"pointer": "", "detail": detail}])
        return receipt

    def is_own(self, receipt: Receipt) -> bool:
        """Whether this very request wrote the receipt, and then lost the reply."""
        return self._was_sent and self._id.startswith(receipt.commit)

    def confirm(self, snapshot: Snapshot, receipt: Receipt) -> bool:
        """Waits for the replicas, where that is asked for, before an earlier commit is acknowledged.

        False if Redis no longer has the receipt. A new primary that lacks it could answer a wait alone.
        """
        names = self.names
        if self._in_round(snapshot) == receipt:
            if receipt.resource in snapshot.archived:
                return True  # The archiver copies only what the replicas have.
            names = [*names, receipt.resource]
        return self._look_in(load_safely(self._request.redis, snapshot.book, names)) == receipt

    def check_allowance(self, commit: Commit) -> bool:
        """Refuses a token's request once the player has used up the day's bytes. A move in play costs none.

        False if the request must read again, to learn what the player has used.
        """
        request, snapshot = self._request, commit.snapshot
        most: float = request.receipt_bytes_per_day
        if request.caller.token is None or not most or self._is_kept_in_round(commit):
            return True
        if self._search is None:
            self._read_hashes()
            return False
        if request.past_watermark == "allowed" and not self._round:
            most *= RESERVE
        if receipts.spent_today(snapshot, self._search) >= most:
            seconds = ceil((DAY_MS - snapshot.now % DAY_MS) / 1000)
            detail = (
                "This player has made too many requests today, and can only finish open rounds. "
                f"Try again in {ceil(seconds / 60)} min."
            )
            raise ServiceRefusal("rate_limited", detail, retry_after=seconds)
        return True

    def add_to(self, commit: Commit, status: int, resource: str, first_seq: int) -> None:
        """Adds the receipt to a commit that is about to be sent. It then fails if a copy got in first."""
        request, key = self._request, self._request.idempotency_key
        if not (key or self._was_sent):
            self.names.append(self.name)
        self._was_sent = True
        if self._is_kept_in_round(commit):
            # A copy of the request would change the round, so the commit need compare nothing else.
            commit.snapshot.stored.pop(self.name, None)
            return
        player = key and request.caller.player
        receipt = Receipt(self._id, request.fingerprint, status, resource, first_seq, player)
        opens_round = not self._round and keys.parse(resource)[0] == "round"
        is_for_hash = self._search and not self._own_key and (opens_round or not player)
        packed = receipts.pack(receipt) if is_for_hash else None
        commit.expect(self.name)
        if packed is None:
            seconds = RECEIPT_SECONDS if key else UNKEYED_RECEIPT_SECONDS
            commit.write("SET", self.name, codec.pack_document(receipt), "EX", seconds)
        if self._search:
            commit.add_receipt(self._search, packed, self._cost(commit, packed))

    def _cost(self, commit: Commit, packed: bytes | None) -> int:
        if self._request.caller.token is None:
            return 0
        history = HISTORY_BYTES if self._round and commit.round else 0
        return history + (OWN_KEY_BYTES if packed is None else FIELD_BYTES + len(packed))

    def _read_hashes(self) -> None:
        self._search = keys.receipt_search(self._request.caller.player, self.name)
        self.names.insert(0, self._search)

    def _is_kept_in_round(self, commit: Commit) -> bool:
        return commit.has_move_receipt and self._round is not None

    def _in_round(self, snapshot: Snapshot) -> Receipt | None:
        return self.for_round.found_in(snapshot) if self.for_round else None

    def _look_in(self, snapshot: Snapshot) -> Receipt | None:
        return (
            snapshot.get(self.name, Receipt)
            or (receipts.found_by(snapshot, self._search) if self._search else None)
            or self._in_round(snapshot)
        )

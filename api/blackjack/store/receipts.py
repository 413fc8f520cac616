"""The two compact forms of a receipt: a field of a small hash, and a few bytes of a round.

The hashes belong to an owner, who is a player or the operator. Even and odd UTC days have separate ones, so a
day's hashes stop being written and expire. A hash takes up to 126 receipts, which keeps it in Redis's compact
encoding. It is then marked `full`, and 16 hashes with a longer name take over. `lua/receipts/` has the code.
"""

import hashlib
import struct
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from blackjack.engine.events import Batch
from blackjack.engine.round import Round
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import MoveReceipts, Receipt, RoundRecord
from blackjack.store.keys import Book
from blackjack.store.snapshot import Snapshot

DAY_MS = 24 * 60 * 60 * 1000
LONGEST_LIFE_MS = 2 * DAY_MS
LONGEST_VALUE = 64
"""A hash with a longer value loses the compact encoding."""
MOST_MOVES_BETTING = 20
"""How many of one player's moves before the deal keep their receipts in the round."""

# In a hash: the form, the start of the commit's id and of the fingerprint, the first seq, and the resource.
# The form has three bits for the status less 200, three for the seq's length, and two for the stem.
_HEAD = struct.Struct(">B3s4s")
_STEMS = ("", keys.round(ids.ROUND), keys.table(ids.TABLE))
"""What a resource's name starts with. The rest of a round's or a table's is hex, and is stored as bytes."""

# In a round: a digest of the key, the start of the commit's id and of the fingerprint, and the first seq.
_MOVE = struct.Struct(">6s3s4sI")


def pack(receipt: Receipt) -> bytes | None:
    """The receipt as the value of a hash's field, or None if it does not fit in one."""
    resource = receipt.resource
    stem = next((number for number in (1, 2) if resource.startswith(_STEMS[number])), 0)
    rest = bytes.fromhex(resource.removeprefix(_STEMS[stem])) if stem else resource.encode()
    seq = receipt.first_seq.to_bytes((receipt.first_seq.bit_length() + 7) // 8)
    form = (receipt.status - 200) << 5 | len(seq) << 2 | stem
    packed = _HEAD.pack(form, receipt.commit, receipt.fingerprint) + seq + rest
    return packed if len(packed) <= LONGEST_VALUE else None


def unpack(name: str, packed: bytes) -> Receipt:
    try:
        form, commit, fingerprint = _HEAD.unpack_from(packed)
        seq_end, stem = _HEAD.size + (form >> 2 & 7), form & 3
        resource = _STEMS[stem] + (packed[seq_end:].hex() if stem else packed[seq_end:].decode())
    except (struct.error, IndexError, UnicodeDecodeError):
        raise Unreadable(name, "is no receipt that this release knows") from None
    first_seq = int.from_bytes(packed[_HEAD.size : seq_end])
    return Receipt(commit, fingerprint, 200 + (form >> 5), resource, first_seq)


def found_by(snapshot: Snapshot, search: str) -> Receipt | None:
    """What a `keys.receipt_search` that was read with the snapshot has found."""
    packed = snapshot.stored[search][0]
    return None if packed is None else unpack(search, packed)


def spent_today(snapshot: Snapshot, search: str) -> int:
    """How many bytes the requests of the search's owner have been charged on this UTC day."""
    return int(snapshot.stored[search][1 + snapshot.now // DAY_MS % 2] or 0)


def forget_players(redis: Redis, book: Book, names: Sequence[str], players: Collection[str]) -> None:
    """Among these keys, deletes the players' own hashes, and the operator's receipts for their accounts."""
    owners = {name: keys.owner_of_receipts(name) for name in names if keys.parse(name)[0] == "receipts"}
    deletions: list[tuple[str | bytes, ...]] = [
        ("DEL", book.key(name)) for name, owner in owners.items() if owner in players
    ]
    accounts = {keys.account(player) for player in players}
    of_operator = [name for name, owner in owners.items() if owner is None]
    contents = redis.gather([("HGETALL", book.key(name)) for name in of_operator])
    for name, flat in zip(of_operator, contents, strict=True):
        for field, packed in zip(flat[::2], flat[1::2], strict=True):
            with suppress(Unreadable):
                if field != b"full" and unpack(name, packed).resource in accounts:
                    deletions.append(("HDEL", book.key(name), field))
    redis.gather(deletions)


class MoveReceipt(NamedTuple):
    """What is known of a move's receipt before the move is decided."""

    round: str | None
    """None for a request that names no round. A round that it opens or changes then only notes its key."""
    player: str | None
    key_digest: bytes
    commit: bytes
    fingerprint: bytes

    def found_in(self, snapshot: Snapshot) -> Receipt | None:
        """The receipt that the round has under the same player and key."""
        if self.round is None:
            return None
        name = keys.round(self.round)
        packed = self._packed_in(snapshot.get(name, RoundRecord))
        if self.key_digest in packed:
            for key_digest, commit, fingerprint, first_seq in _MOVE.iter_unpack(packed):
                if key_digest == self.key_digest:
                    return Receipt(commit, fingerprint, 200, name, first_seq)
        return None

    def added_to(self, before: RoundRecord | None, round: Round, batch: Batch) -> list[MoveReceipts] | None:
        """The round's receipts with this one, or None if it must be kept elsewhere.

        A round takes only the moves that play needs, so that no caller can make it grow. After the deal the
        cards limit those. Once it has ended it must not change, since SQL has a copy.
        """
        if self.round not in (None, round.id) or not batch.events or (before and not before.round.is_open):
            return None
        packed = self._packed_in(before)
        is_in_play = self.round and round.status != "betting"
        if not is_in_play and len(packed) >= MOST_MOVES_BETTING * _MOVE.size:
            return None
        packed += _MOVE.pack(self.key_digest, self.commit, self.fingerprint, batch.seq)
        others = [each for each in before.receipts if each.player != self.player] if before else []
        return [*others, MoveReceipts(self.player, packed)]

    def _packed_in(self, record: RoundRecord | None) -> bytes:
        for each in record.receipts if record else ():
            if each.player == self.player:
                return each.packed
        return b""


def key_digest(idempotency_key: str) -> bytes:
    """The player is left out, so that nothing in SQL follows from the id of one who has been erased."""
    return hashlib.blake2b(idempotency_key.encode(), digest_size=6).digest()

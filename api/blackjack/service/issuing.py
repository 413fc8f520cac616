"""Requests that answer with a new secret, which a repeat under the same Idempotency-Key must give again.

A receipt only points at a resource, whose secret may have changed since. So the secret is kept beside the
receipt, for as long.
"""

from collections.abc import Callable, Sequence

from blackjack.engine.views.view import View
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.request_receipt import RECEIPT_SECONDS
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.history import erasures, inspection
from blackjack.store.keys import Book
from blackjack.store.snapshot import Snapshot


def transact_with_secret(
    request: Request,
    names: Sequence[str],
    decide: Callable[[Commit], Effect],
    present: Callable[[Snapshot, Effect], View],
    secret_of: Callable[[Snapshot, Effect], str | None],
) -> Reply:
    """As `transact`. The answer also has `secret`, unless `secret_of` finds that this effect issues none."""
    key = request.idempotency_key
    name = key and keys.issued_secret(keys.receipt(request.caller.player, key))

    def decide_and_keep(commit: Commit) -> Effect:
        effect = decide(commit)
        if name and (secret := secret_of(commit.snapshot, effect)):
            commit.write("SET", name, secret, "EX", RECEIPT_SECONDS)
            commit.snapshot.stored[name] = secret.encode()
        return effect

    def present_with_secret(snapshot: Snapshot, effect: Effect) -> View:
        view = present(snapshot, effect)
        if (secret := secret_of(snapshot, effect)) is None:
            return view
        kept = name and snapshot.stored[name]
        return view | {"secret": kept.decode() if kept else secret}

    return transact(
        request, [*names, name] if name else names, decide_and_keep, present_with_secret, own_key=True
    )


def forget_issued_secrets(redis: Redis, book: Book) -> None:
    """For a copy of Redis, where a repeat must not give out a secret that the original still uses."""
    for _, names in inspection.stored_names(redis, [book]):
        erasures.forget(redis, book, [name for name in names if keys.parse(name)[0] == "issued-secret"])

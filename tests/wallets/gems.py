"""Play in a currency that an external wallet holds."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.books import play as books
from tests.support.redis_process import wait_until
from tests.support.wallet import Hang

GEMS = "GEMS"
START = 100_000
PATIENCE_SECONDS = 90


def play(operator, player="ann", **more):
    """A win of 1000, unless told otherwise."""
    return books.play(operator, player, currency=GEMS, **more)


def seat(operator, *players, **settings):
    return books.seat(operator, *players, currency=GEMS, **settings)


def bet(client, amount=1000, **more):
    """The answer to opening a solo round with it."""
    return client.post("rounds", currency=GEMS, amount=amount, **more)


def gems_of(client):
    return client.get("me").ok()["balances"][GEMS]


def await_nothing_pending(operator):
    wait_until(
        lambda: not operator.get(f"wallets/{GEMS}").ok()["pending"], "no pending call", PATIENCE_SECONDS
    )


def until_made(request):
    """On a busy machine even a wallet that is well may time out."""
    return wait_until(
        lambda: (answer := request()).status != 503 and answer.ok(), "the move", PATIENCE_SECONDS
    )


def names(wallet):
    return [call.name for call in wallet.calls]


def amounts(bodies):
    return [body["amount"] for body in bodies]


@contextmanager
def held(wallet, name, request, hang=None, **fields):
    """Sends the request, and keeps its next such call waiting. Gives the future answer."""
    hang = wallet.on(name, hang or Hang(), **fields)
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(request)
        try:
            hang.await_calls()
            yield answer
        finally:
            hang.release()

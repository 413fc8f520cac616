"""The files that `blackjack verify` is given. A form feed parts one from the next."""

import hashlib
from contextlib import redirect_stdout
from io import BytesIO, StringIO
from itertools import islice
from unittest.mock import patch

import click

from blackjack.cli.commands.verify import verify
from blackjack.engine.shoe.shuffle import NO_DISCARDS, cards_to_deal
from blackjack.web.body import parse_json
from blackjack.web.responses import encode_json
from tests.books.random_rounds import ended_round
from tests.books.test_verify_shoes import rounds_of
from tests.engine.notation import solo
from tests.store.golden.samples import SETS, read


def check(data):
    files = {f"{number}.json": file for number, file in enumerate(data.split(b"\f"))}
    with (
        patch.object(click, "open_file", lambda name, _: BytesIO(files[name])),
        redirect_stdout(StringIO()) as report,
    ):
        try:
            verify.callback(tuple(files), None, ())
        except click.ClickException as error:
            assert error.message.isprintable()
            return False
    assert report.getvalue().replace("\n", "").isprintable()
    for file in files.values():
        _require_honest(parse_json(file))
    return True


def _require_honest(round):
    """Its cards are the first that the promised seed gives, with none added or left out."""
    fairness, shoe = round["fairness"], round.get("shoe") or {"discards": NO_DISCARDS}
    shown = [card for hand in (round["dealer"], *round["hands"]) for card in hand["cards"]]
    if fairness["server_seed"] is None:
        assert (round["end_reason"], shown) == ("restarted", [])
        return
    assert hashlib.sha256(fairness["server_seed"].encode()).hexdigest() == fairness["server_seed_hash"]
    client_seeds = [each["seed"] for each in fairness["client_seeds"]]
    due = cards_to_deal(fairness["server_seed"], client_seeds, fairness["decks"], shoe["discards"])
    assert sorted(shown) == sorted(islice(due, len(shown)))


def seeds():
    played = [ended_round(seed).document for seed in range(24)]
    answered = [answer for _, answer in read(SETS[0], "answers")[1:]]
    lasting = [encode_json(round) for round in rounds_of(solo(decks=1, cut_card=26), 8)]
    runs = [b"\f".join(lasting[first : first + 2]) for first in range(7)]
    return [*map(encode_json, played + answered), *runs, lasting[0].decode().encode("utf-16")]

"""`blackjack verify` on the rounds of a lasting shoe."""

import json
from copy import deepcopy

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from blackjack.cli import main
from blackjack.engine.carryover import KeptShoe
from blackjack.engine.commands import Finish
from blackjack.engine.round import Seed, Shoe
from tests.engine.notation import solo


def rounds_of(ann, how_many, **game):
    rounds = []
    for _ in range(how_many):
        ann.game.now += 1
        if ann.open(**game).bet(100).deal().game.round.is_open:
            ann.game.run(Finish())
        rounds.append(ann.view)
    return rounds


@pytest.fixture(scope="module")
def rounds():
    return rounds_of(solo(decks=1, cut_card=26), 15)


@pytest.fixture
def verify(tmp_path):
    def verify(rounds, *args):
        files = [tmp_path / f"{number}.json" for number in range(len(rounds))]
        for file, round in zip(files, rounds, strict=True):
            file.write_text(json.dumps(round))
        result = CliRunner().invoke(main, ["verify", *map(str, files), *args], catch_exceptions=False)
        assert result.exit_code == bool(result.stderr) != bool(result.stdout)
        return result.output

    return verify


def test_one_round_verifies_by_itself(verify, rounds):
    assert f"Shoe 1 had {rounds[2]['shoe']['cards_left']} cards left." in verify([rounds[2]])


def test_rounds_follow_one_another_across_shoes_in_whatever_order_they_are_given(verify, rounds):
    assert rounds[-1]["shoe"]["number"] > 2
    assert "ann (classic, PLAY): 15 rounds follow one another" in verify(rounds[::-1])


def test_each_shoe_is_followed_by_itself(verify):
    ann = solo(cut_card=100)
    mixed = [round for currency in ("EUR", "USD", "EUR") for round in rounds_of(ann, 1, currency=currency)]
    output = verify(mixed)
    assert "EUR): 2 rounds follow" in output
    assert "USD): only one round is given" in output


def test_any_missing_round_is_caught(verify, rounds):
    for gap in range(1, len(rounds) - 1):
        assert "If a round came between the two" in verify(rounds[:gap] + rounds[gap + 1 :])


@pytest.mark.parametrize(
    ("swapped_in", "why"),
    [
        (Shoe(2, "0" * 52), "Shoe 1 was changed early"),
        (Shoe(1, "0" * 52), "discards of round-3 do not follow from round-2"),
        (Shoe(1, "6" + "0" * 51), "discards of round-3 do not follow from round-2"),
    ],
)
def test_a_shoe_that_was_tampered_with_deals_sound_rounds_that_do_not_follow(verify, swapped_in, why):
    ann = solo(cut_card=100)
    honest, host = rounds_of(ann, 2), ann.game.host
    ann.game.host = replace(host, place=replace(host.place, shoes={"classic PLAY": KeptShoe(swapped_in, 0)}))
    forged = rounds_of(ann, 1)
    assert verify(forged).startswith("Verified")
    assert why in verify(honest + forged)


def test_a_round_dealt_from_a_fresh_shoe_in_the_midst_of_a_lasting_one_is_caught(verify):
    ann = solo(cut_card=100)
    honest, rules = rounds_of(ann, 1), ann.game.rules
    ann.game.rules = replace(rules, cut_card=None)
    [slipped_in] = rounds_of(ann, 1)
    ann.game.rules = rules
    honest += rounds_of(ann, 1)
    assert "2 rounds follow one another" in verify(honest)
    assert "round-2 was not dealt from the lasting shoe of ann" in verify([*honest, slipped_in])
    for elsewhere in ({"ruleset": "other"}, {"livemode": not slipped_in["livemode"]}):
        assert "2 rounds follow one another" in verify([*honest, slipped_in | elsewhere])


@pytest.mark.parametrize(
    ("forge", "why"),
    [
        (lambda shoe: None, "has a shoe exactly when"),
        (lambda shoe: shoe | {"discards": shoe["discards"][::-1]}, "The seeds give"),
        (lambda shoe: shoe | {"discards": "2" + "0" * 51, "cards_left": 50}, "do not agree"),
        (lambda shoe: shoe | {"cards_left": 52}, "do not agree"),
        (lambda shoe: shoe | {"discards": "0"}, "not an ended round as the service gives one"),
        (lambda shoe: shoe | {"cut_card": 4}, "should have been changed"),
        (lambda shoe: shoe | {"cut_card": 27}, "deeper than any rule set allows"),
    ],
)
def test_a_forged_shoe_is_caught(verify, rounds, forge, why):
    round = deepcopy(rounds[2])
    round["shoe"] = forge(round["shoe"])
    assert why in verify([round])


def test_several_files_are_refused_by_name_twice_over_or_with_one_rounds_options(verify, rounds):
    assert "1.json: This is empty" in verify([rounds[0], {}])
    assert "round-1 is given twice" in verify([rounds[0], rounds[0]])
    assert "with one FILE" in verify(rounds[:2], "--client-seed", "mine")


def test_a_round_that_a_restart_voided_verifies_without_its_seed(verify):
    ann = solo(cut_card=100)
    (before,) = rounds_of(ann, 1)
    ann.game.now += 1
    noted = ann.open().bet(100).view["fairness"]["server_seed_hash"]
    ann.game.epoch = "after a failover"
    voided = ann.game.wait(0).view("ann")
    ann.game.host = replace(
        ann.game.host, place=replace(ann.game.host.place, next_seed=Seed(bytes(32), ann.game.epoch))
    )
    (after,) = rounds_of(ann, 1)

    assert "its server seed is never shown" in verify([voided], "--hash", noted)
    assert "not to the hash that you noted" in verify([voided], "--hash", "0" * 64)
    assert "3 rounds follow one another" in verify([before, voided, after])

    excuse = {
        "status": "voided",
        "end_reason": "restarted",
        "fairness": after["fairness"] | {"server_seed": None},
    }
    assert "server_seed is null" in verify([after | excuse])
    assert "server_seed is null" in verify([voided | {"end_reason": "operator"}])

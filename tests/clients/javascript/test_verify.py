"""`verify` passes the service's own rounds, and fails them once they are altered."""

from itertools import islice

import pytest

from blackjack.engine.cards import totals
from blackjack.engine.shoe.shuffle import DISCARDS_ALGORITHM, cards_to_deal, seed_hash

pytestmark = pytest.mark.xdist_group("javascript")


def test_rounds_with_splits_and_a_lasting_shoe_pass_and_altered_ones_fail(node, operator):
    operator.post("rulesets", id="lasting", rules={"decks": 2, "cut_card": 78}).ok()
    node("""
        const ann = signIn("ann");
        const bets = [{ amount: 100 }, { amount: 100 }, { amount: 100 }];
        const swap = (one, other) => ([one.cards[0], other.cards[0]] = [other.cards[0], one.cards[0]]);
        const ALTERATIONS = [
          ({ fairness }) => (fairness.server_seed = "0".repeat(64)),
          ({ fairness }) => (fairness.server_seed_hash = "0".repeat(64)),
          ({ fairness }) => (fairness.client_seeds = []),
          ({ fairness }) => (fairness.decks = 1e9),
          ({ fairness }) => (fairness.algorithm = "stacked"),
          ({ dealer }) => dealer.cards.pop(),
          ({ hands }) => hands.pop(),
          ({ dealer, hands }) => swap(dealer, hands.find(({ cards }) => cards[0] !== dealer.cards[0])),
        ];
        for (let count = 0, splits = 0; count < 10 || splits < 3; count++) {
          const hash = (await ann.me.get()).next_server_seed_hash;
          const clientSeed = "x".repeat(1 + ((count * 9) % 64));
          const ruleset = count % 2 ? "lasting" : "classic";
          const opened = await ann.rounds.create({ ruleset, bets, client_seed: clientSeed, deal: true });
          assert.equal(verify(opened), opened.status === "settled");
          const round = await playOut(ann, opened);
          splits += round.hands.length - bets.length;
          assert.equal(verify(round, { hash, clientSeed }), true, JSON.stringify(round));
          assert.equal(verify(round, { hash: "0".repeat(64) }), false);
          assert.equal(verify(round, { clientSeed: "another" }), false);
          for (const alter of ALTERATIONS) {
            const altered = structuredClone(round);
            alter(altered);
            assert.equal(verify(altered), false, `${alter} ${JSON.stringify(round)}`);
          }
        }
    """)


def test_the_shuffle_goes_on_past_the_end_of_a_shoe_for_seeds_of_any_length(node):
    def round_with(client_seeds):
        seed, discards = "7c" * 32, "0121" * 13
        cards = list(islice(cards_to_deal(seed, client_seeds, 2, discards), 200))
        fairness = {"algorithm": DISCARDS_ALGORITHM, "decks": 2, "server_seed": seed}
        fairness |= {"server_seed_hash": seed_hash(seed), "client_seeds": [{"seed": s} for s in client_seeds]}
        hand, dealer = cards[0:4:2], [*cards[1:4:2], *cards[4:]]
        return {
            "fairness": fairness,
            "shoe": {"discards": discards},
            "hands": [{"id": "h1", "split_from": None, "cards": hand, "hard_total": totals(hand)[1]}],
            "dealer": {"cards": dealer, "hard_total": totals(dealer)[1]},
        }

    rounds = [round_with(["a" * length, *["b" * 64] * (length % 7)]) for length in range(1, 65)]
    assert (
        node("console.log(JSON.stringify(given.rounds.map((round) => verify(round))))", rounds=rounds)
        == [True] * 64
    )

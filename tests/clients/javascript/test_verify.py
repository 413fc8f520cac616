"""`verify` passes the service's own rounds, and fails them once they are altered."""

from itertools import islice

import pytest

from blackjack.engine.cards import total, totals
from blackjack.engine.proof.check import prove
from blackjack.engine.proof.claim import Unproven
from blackjack.engine.shoe.shuffle import DISCARDS_ALGORITHM, cards_to_deal, seed_hash

pytestmark = pytest.mark.xdist_group("javascript")

SEED, DISCARDS = "7c" * 32, "0121" * 13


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
          ({ hands }) => (hands[0].total += 1),
          ({ hands }) => (hands[0].box = 4),
          ({ hands }) => (hands[0].player = "bob"),
          ({ hands }) => (hands[1].id = hands[0].id),
          ({ events }) => events.push({ type: "card.dealt", hand: "h0", card: null }),
          ({ events }) => events.push({ type: "card.revealed", hand: "dealer", card: "XX" }),
          ({ shoe, hands }) => (shoe ? (shoe.cards_left += 1) : hands.pop()),
          ({ shoe, hands }) => (shoe ? (shoe.cut_card = 104 - shoe.cards_left) : hands.pop()),
          ({ shoe, hands }) => (shoe ? (shoe.cut_card = 79) : hands.pop()),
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


def test_a_tables_rounds_pass_with_all_their_events_whoever_banks(node):
    node("""
        const players = { ann: signIn("ann"), bob: signIn("bob"), cy: signIn("cy") };
        const { ann } = players;
        const { id: table } = await ann.tables.create({ bet_seconds: 600, turn_seconds: 600 });
        for (const player of Object.values(players)) await player.tables.join(table);
        for (let count = 0; count < 6; count++) {
          let round = await ann.rounds.create({ table });
          while (round.waiting_on.length) {
            const player = players[round.waiting_on.at(-1).player];
            round = await (round.status === "betting"
              ? player.rounds.create({ table, amount: 100, deal: true })
              : playOut(player, await player.rounds.get(round)));
          }
          const { data: events } = await ann.rounds.events(round);
          assert.ok(round.hands.length >= 2 && verify(round), JSON.stringify(round));
          assert.equal(verify({ ...round, events }), true, JSON.stringify(events));
          assert.equal(verify({ ...round, results: round.results.toReversed() }), false);
        }
    """)


def shown(cards):
    return {"cards": cards, "total": total(cards), "hard_total": totals(cards)[1]}


def round_from(client_seeds, boxes=1, dealer_draws=0):
    cards = list(islice(cards_to_deal(SEED, client_seeds, 2, DISCARDS), 2 * boxes + 2 + dealer_draws))
    seeds = {"server_seed": SEED, "client_seeds": [{"player": "ann", "seed": seed} for seed in client_seeds]}
    hand = {"player": "ann", "split_from": None}
    return {
        "id": "round",
        "status": "settled",
        "fairness": {
            "algorithm": DISCARDS_ALGORITHM,
            "decks": 2,
            "server_seed_hash": seed_hash(SEED),
            **seeds,
        },
        "shoe": {"number": 1, "discards": DISCARDS, "cards_left": 52, "cut_card": 78},
        "hands": [
            {"id": f"h{box}", "box": box, **hand, **shown([cards[box - 1], cards[boxes + box]])}
            for box in range(1, boxes + 1)
        ],
        "dealer": shown([cards[boxes], *cards[2 * boxes + 1 :]]),
        "results": [{"player": "ann"}],
    }


def verdicts(node, rounds):
    return node("console.log(JSON.stringify(given.rounds.map((round) => verify(round))))", rounds=rounds)


def is_proved(round):
    try:
        return bool(prove(round))
    except Unproven:
        return False


def test_the_shuffle_goes_on_past_the_end_of_a_shoe_for_seeds_of_any_length(node):
    rounds = [round_from(["a" * length, *["b" * 64] * (length % 7)], boxes=99) for length in range(1, 65)]
    assert verdicts(node, rounds) == [True] * 64


def test_it_agrees_with_the_command_on_a_card_after_21_and_on_a_withheld_seed(node):
    undealt = round_from([]) | {"status": "voided", "hands": [], "dealer": shown([])}
    withheld = undealt | {"fairness": undealt["fairness"] | {"server_seed": None}}
    rounds = [
        round_from([]),
        round_from([], dealer_draws=20),
        undealt,
        withheld | {"end_reason": "restarted"},
        withheld | {"end_reason": "operator"},
    ]
    assert verdicts(node, rounds) == list(map(is_proved, rounds)) == [True, False, True, True, False]

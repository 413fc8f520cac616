"""Free bets through the JavaScript client."""

import pytest

from tests.free_bets.grants import give

pytestmark = pytest.mark.xdist_group("javascript")


def test_a_listed_free_bet_is_played_once(node, operator):
    give(operator, count=1)
    operator.stack("AS KH", dealer="TD 7C", player="ann")
    node("""
        const client = signIn("ann");
        const [{ id }] = (await client.me.freeBets()).data;
        const round = await client.rounds.create({ free_bet: id, deal: true });
        assert.deepEqual([round.you.net, round.free_stake.given_back], [1500, false]);
        assert.deepEqual((await client.me.freeBets()).data, []);
        assert.equal((await refusalOf(client.rounds.create({ free_bet: id }))).code, "no_free_bets_left");
    """)

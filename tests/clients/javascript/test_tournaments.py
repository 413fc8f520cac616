"""A tournament through the JavaScript client."""

import pytest

from tests.tournaments.cup import create

pytestmark = pytest.mark.xdist_group("javascript")


def test_rounds_for_chips_and_for_money_each_keep_to_their_own_seeds(node, operator):
    create(operator)
    node("""
        const client = signIn("ann");
        const [cup] = (await client.tournaments.list({ status: "running" })).data;
        await client.tournaments.join(cup, { display_name: "Ann" });
        for (const where of [{ tournament: "cup" }, {}, { tournament: "cup" }, {}]) {
          // A round with a client seed is refused, and not tried again, if its hash is the wrong one.
          const body = { ...where, amount: 100, deal: true, client_seed: "a" };
          await playOut(client, await client.rounds.create(body));
        }
        const [row] = (await client.tournaments.standings(cup, { around: "ann" })).data;
        assert.deepEqual([row.rank, row.display_name, row.rounds_left], [1, "Ann", 1]);
        const afresh = await signIn("ann").rounds.create({ tournament: "cup", client_seed: "b" });
        assert.equal(afresh.entry.round, afresh.id);
    """)

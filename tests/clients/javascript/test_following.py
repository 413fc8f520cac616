"""Following a table gives each event once and in order."""

import pytest

from blackjack.store.snapshot import STEPS_A_PAGE

pytestmark = pytest.mark.xdist_group("javascript")


def test_a_follower_misses_and_repeats_nothing_across_lost_replies_and_a_refused_token(node):
    node("""
        const [ann, bob] = [signIn("ann"), signIn("bob")];
        const table = await ann.tables.create({ bank: "house", bet_seconds: 600, turn_seconds: 600 });
        const lossy = await proxy((_, count) => [null, "drop", "cut"][count % 3]);
        const tokens = ["pt_unknown", await tokenFor("cy")];
        const cy = signIn("cy", { url: lossy.url, token: () => tokens.shift() });
        const seen = [];
        let last;
        const following = (async () => {
          for await (last of cy.tables.follow(table.id)) seen.push(...last.events.map(({ seq }) => seq));
        })();
        await until(() => last);
        assert.deepEqual(last.events, []);

        await bob.tables.join(table);
        for (let count = 0; count < 6; count++) {
          await playOut(bob, await bob.rounds.create({ table: table.id, amount: 100, deal: true }));
        }
        const { seq } = await asOperator(`tables/${table.id}/close`);
        await following;
        assert.equal(last.table.status, "closed");
        assert.deepEqual(seen, Array.from({ length: seq - table.seq }, (_, index) => table.seq + index + 1));
    """)


def test_after_a_long_absence_the_events_come_a_page_at_a_time(node):
    node(
        """
        const ann = signIn("ann");
        const table = await ann.tables.join(await ann.tables.create({ bank: "house", bet_seconds: 600 }));
        let round = await ann.rounds.create({ table: table.id });
        for (let step = 0; step < given.steps; step++) {
          round = await ann.rounds.bet(round, { amount: 100 + 100 * (step % 2) });
        }
        const pages = [];
        for await (const update of ann.tables.follow(table, { after: 0 })) {
          pages.push(update.events.map(({ seq }) => seq));
          if (update.events.at(-1).seq === update.table.seq) break;
        }
        assert.equal(pages.length, 2);
        assert.deepEqual(pages.flat(), pages.flat().map((_, index) => index + 1));
        """,
        steps=STEPS_A_PAGE,
    )


def test_an_abort_ends_a_waiting_follower_and_a_ban_is_an_error(node):
    node("""
        const watched = await proxy();
        const ann = signIn("ann", { url: watched.url });
        const table = await ann.tables.create();
        const stop = new AbortController();
        const aborted = ann.tables.follow(table, { signal: stop.signal });
        await aborted.next();
        const waiting = aborted.next();
        await until(() => watched.seen.at(-1).path.includes("wait=25"));
        stop.abort();
        assert.equal((await waiting).done, true);

        const banned = ann.tables.follow(table);
        await banned.next();
        await asOperator(`tables/${table.id}/kick`, { player: "ann", ban: true });
        assert.equal((await refusalOf(banned.next())).code, "not_found");
    """)

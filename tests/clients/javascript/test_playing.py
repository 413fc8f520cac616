"""Each thing that the player does takes effect once, whatever the network and their fingers do."""

import pytest

pytestmark = pytest.mark.xdist_group("javascript")


def test_rounds_are_played_once_through_a_proxy_that_loses_replies(node, operator, ann):
    played = node("""
        const lossy = await proxy((_, count) => [null, "drop", null, "cut", null][count % 5]);
        const client = signIn("ann", { url: lossy.url });
        const rounds = [];
        while (rounds.length < 12) {
          rounds.unshift(await playOut(client, await client.rounds.create({ amount: 1000, deal: true })));
        }
        const keys = lossy.seen.filter(({ method }) => method === "POST").map(({ key }) => key);
        assert.ok(keys.every(Boolean) && new Set(keys).size < keys.length);
        assert.equal(client.trouble, null);
        console.log(JSON.stringify(rounds));
    """)
    kept = operator.get("rounds").ok()["data"]
    assert [round["hands"] for round in kept] == [round["hands"] for round in played]
    assert ann.balance() == (100_000 + sum(round["you"]["net"] for round in played), 0)


def test_a_double_tap_on_a_move_plays_once_and_the_refusal_has_the_round(node, operator):
    operator.stack("2S 3H", dealer="TD 7C", draws="4D 5C", player="ann")
    node("""
        const client = signIn("ann");
        const round = await client.rounds.create({ amount: 1000, deal: true });
        await client.rounds.act(round, "hit");
        const refusal = await refusalOf(client.rounds.act(round, "hit"));
        assert.ok(refusal instanceof Refusal && refusal instanceof Error);
        assert.deepEqual([refusal.code, refusal.status], ["stale_turn", 409]);
        assert.match(refusal.detail, /Your turn is now/);
        assert.deepEqual(refusal.round.hands[0].cards, ["2S", "3H", "4D"]);
    """)


@pytest.mark.parametrize("hash", ["unknown", "known", "out of date"])
def test_a_double_tap_on_deal_never_stakes_twice(node, hash):
    node(
        """
        const [client, elsewhere] = [signIn("ann"), signIn("ann")];
        if (given.hash !== "unknown") await client.me.get();
        if (given.hash === "out of date") await elsewhere.rounds.create({ amount: 100, deal: true });
        const tap = () => client.rounds.create({ amount: 1000, deal: true });
        const taps = await Promise.allSettled([tap(), tap(), tap()]);
        const dealt = given.hash === "out of date" ? 0 : 1;
        assert.equal(taps.filter(({ reason }) => reason?.code === "seed_changed").length, 3 - dealt);
        await tap();
        const { data } = await client.rounds.list();
        assert.equal(data.filter(({ hands }) => hands[0].bet === 1000).length, dealt + 1);
        """,
        hash=hash,
    )


def test_a_second_tap_while_the_first_reply_is_lost_stakes_nothing(node, operator):
    node("""
        let fate = "drop";
        const lossy = await proxy(({ method }) => method === "POST" && fate);
        const client = signIn("ann", { url: lossy.url, shouldRetry: () => false });
        const tap = () => refusalOf(client.rounds.create({ amount: 1000, deal: true }));
        assert.ok((await tap()) instanceof NoAnswer);
        fate = null;
        assert.equal((await tap()).code, "seed_changed");
    """)
    assert len(operator.get("rounds").ok()["data"]) == 1


def test_a_round_that_is_created_again_under_the_callers_own_key_is_the_same_round(node):
    node("""
        const bet = { amount: 1000, deal: true };
        const create = (client) => client.rounds.create(bet, { idempotencyKey: "tap" });
        const client = signIn("ann");
        const { id } = await create(client);
        for (const again of [client, signIn("ann")]) assert.equal((await create(again)).id, id);
    """)


def test_a_round_on_another_device_costs_no_tap_unless_a_client_seed_was_shown(node):
    node("""
        const [client, elsewhere] = [signIn("ann"), signIn("ann")];
        const bet = { amount: 100, deal: true };
        await client.rounds.create(bet);
        await elsewhere.rounds.create(bet);
        await client.rounds.create(bet);
        await elsewhere.rounds.create(bet);
        const refusal = await refusalOf(client.rounds.create({ ...bet, client_seed: "a" }));
        assert.equal(refusal.code, "seed_changed");
        await client.rounds.create({ ...bet, client_seed: "b" });
        assert.equal((await client.rounds.list()).data.length, 5);
    """)


def test_a_banker_quits_only_at_the_price_that_was_on_show(node):
    node("""
        const [ann, bob] = [signIn("ann"), signIn("bob")];
        const table = await ann.tables.create({ bet_seconds: 600, turn_seconds: 600 });
        for (const player of [ann, bob]) await player.tables.join(table);
        const cards = { hands: [["5S", "6H"]], dealer: ["TD", "7C"], draws: ["9D"] };
        await asOperator("test/shoes", { table: table.id, ...cards });
        const round = await bob.rounds.create({ table: table.id, amount: 1000, deal: true });
        const shown = await ann.rounds.get(round);
        await bob.rounds.act(round, "double");
        const refusal = await refusalOf(ann.tables.quit(shown));
        assert.equal(refusal.code, "price_changed");
        assert.equal((await ann.tables.quit(refusal.round)).round.end_reason, "banker_quit");
    """)


def test_calls_that_meet_an_expired_token_share_one_new_one(node):
    node("""
        const brief = await tokenFor("ann", { expires_in: 1 });
        const fixed = new Blackjack({ url, token: brief });
        await until(() => fixed.me.get().then(() => false, ({ code }) => code === "token_expired"));
        const asked = [];
        const token = (refusal) => (asked.push(refusal?.code) === 1 ? brief : tokenFor("ann"));
        const client = new Blackjack({ url, token });
        await Promise.all([client.me.get(), client.rounds.list(), client.rounds.create()]);
        assert.deepEqual(asked, [undefined, "token_expired"]);
    """)


def test_a_backend_that_fails_to_give_a_token_is_asked_again_by_the_next_call(node):
    node("""
        let isDown = true;
        const token = () => (isDown ? Promise.reject(new Error("Down")) : tokenFor("ann"));
        const client = new Blackjack({ url, token });
        assert.equal((await refusalOf(client.me.get())).message, "Down");
        isDown = false;
        assert.equal((await client.me.get()).id, "ann");
    """)


def test_it_heeds_retry_after_and_retries_only_what_may_pass(node):
    node("""
        const problem = (code) => JSON.stringify({ code, detail: "Not now." });
        const answers = [
          [429, { "Retry-After": "1" }, problem("rate_limited")],
          [502, {}, "<h1>Bad gateway</h1>"],
          [200, {}, "<h1>Sign in to this Wi-Fi</h1>"],
          [503, {}, problem("unavailable")],
        ];
        const gateway = await proxy(() => answers.shift());
        const client = signIn("ann", { url: gateway.url });
        await client.tables.create();
        assert.deepEqual(gateway.seen.map(({ key }) => key), Array(5).fill(gateway.seen[0].key));
        assert.ok(gateway.seen[1].at - gateway.seen[0].at >= 990);

        answers.push([429, { "Retry-After": "3000" }, problem("rate_limited")]);
        assert.equal((await refusalOf(client.tables.create())).retryAfter, 3000);
        answers.push([500, {}, problem("internal_error")], [413, {}, "<h1>Too large</h1>"]);
        assert.equal((await refusalOf(client.tables.create())).code, "internal_error");
        assert.equal((await refusalOf(client.tables.create())).status, 413);
        assert.equal((await refusalOf(client.tables.create({ seats: 1 }))).errors[0].pointer, "/seats");

        answers.push(...Array(9).fill([504, {}, ""]));
        assert.ok((await refusalOf(client.me.get())) instanceof NoAnswer);
        assert.equal(answers.length, 1);
    """)


def test_a_reply_that_never_comes_times_out_and_an_abort_ends_the_wait(node):
    node("""
        const silent = await proxy(() => "hold");
        const stop = new AbortController();
        const client = signIn("ann", { url: silent.url, timeoutMs: 200 });
        const call = refusalOf(client.me.get({}, { signal: stop.signal }));
        await until(() => silent.seen.length >= 2);
        assert.equal(client.trouble, "offline");
        stop.abort();
        assert.equal((await call).name, "AbortError");
    """)


def test_the_next_round_opens_after_others_have_played_out_the_last(node):
    node("""
        const [ann, bob] = [signIn("ann"), signIn("bob")];
        const { id: table } = await ann.tables.create({ bank: "house", bet_seconds: 600, turn_seconds: 600 });
        for (const player of [ann, bob]) await player.tables.join(table);
        const satOut = await ann.rounds.create({ table, deal: true });
        await playOut(bob, await bob.rounds.create({ table, amount: 100, deal: true }));
        assert.notEqual((await ann.rounds.create({ table, amount: 100 })).id, satOut.id);
    """)

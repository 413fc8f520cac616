"""What the tarball holds, and where it runs."""

import json
import re

import pytest

import blackjack
from blackjack.web.openapi import as_json
from tests.clients.commands import shell
from tests.support.client import Client
from tests.support.manual import ROOT

pytestmark = pytest.mark.xdist_group("javascript")


def test_the_package_is_the_served_module_and_needs_nothing_else(app, server):
    (package,) = app.glob("node_modules/[!.]*")
    assert (package / "dist/client.js").read_text() == Client(server.port).get("/client.js").ok()
    assert json.loads((package / "package.json").read_text())["version"] == blackjack.__version__


def test_it_has_a_method_for_every_route_that_a_token_can_call(node):
    called = node("""
        const called = [];
        const fetch = async (address, { method }) => {
          called.push(`${method} ${new URL(address).pathname.replace("/ID", "/{id}")}`);
          return Response.json({ fairness: {} });
        };
        const client = new Blackjack({ url, token: "pt_any", fetch });
        for (const group of Object.values(client)) {
          for (const method of Object.values(group)) await method({ id: "ID", table: "ID", you: {} }, {});
        }
        console.log(JSON.stringify(called));
    """)
    for_tokens = {
        f"{method.upper()} {path}"
        for path, operations in json.loads(as_json())["paths"].items()
        for method, operation in operations.items()
        if {"token": []} in operation["security"]
    }
    # `follow` gives the stream's events by long poll.
    assert set(called) == for_tokens - {"GET /v1/tables/{id}/stream"}


@pytest.mark.parametrize("page", ["docs/integrating/clients.md", "clients/js/README.md"])
def test_its_types_take_the_manuals_examples_and_refuse_mistakes(app, page):
    examples = re.findall(r"^```js\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)
    assert examples
    (app / "typed.ts").write_text(
        """
        declare const url: string, id: string, signal: AbortSignal, hash: string, clientSeed: string;
        declare function tokenFromYourBackend(): Promise<string>;
        declare function draw(...things: unknown[]): void;
        """
        + "".join(examples).replace("./client.js", "blackjack-service-client")
        + """
        const entered = await game.tournaments.join(id, { display_name: "Ann" });
        const ranks = await game.tournaments.standings(entered, { around: "ann" });
        const [offer] = (await game.me.freeBets()).data;
        draw(ranks.data[0].rank, (await game.rounds.create({ tournament: entered.id })).entry?.rounds_left);
        draw((await game.rounds.create({ free_bet: offer.id })).free_stake?.given_back);
        // @ts-expect-error
        (await game.tournaments.get(id)).entry.chips;
        // @ts-expect-error
        offer.cost;
        // @ts-expect-error
        game.rounds.act(round, "fold");
        // @ts-expect-error
        game.rounds.create({ amuont: 1000 });
        // @ts-expect-error
        game.rounds.list({ status: "lost" });
        // @ts-expect-error
        (await game.me.get()).balance;
        // @ts-expect-error
        for await (const { events } of game.tables.follow(id)) events[0].card;
        """
    )
    shell("./tsc --strict --noEmit --target es2022 --module nodenext typed.ts", app)


def test_it_runs_with_only_what_react_native_has(node):
    """There is no crypto, URL or TextEncoder here, no streamed body, and no method of AbortSignal."""
    node("""
        import { readFileSync } from "node:fs";
        import vm from "node:vm";

        const lossy = await proxy((_, count) => count % 4 === 0 && "drop");
        const bareFetch = async (address, init) => {
          const response = await fetch(address, init);
          const { ok, status, headers } = response;
          return { ok, status, headers, text: () => response.text() };
        };
        const context = vm.createContext({ fetch: bareFetch, AbortController, setTimeout, clearTimeout });
        const source = readFileSync("node_modules/blackjack-service-client/dist/client.js", "utf8");
        const module = new vm.SourceTextModule(source, { context });
        await module.link(assert.fail);
        await module.evaluate();

        const client = new module.namespace.Blackjack({ url: lossy.url, token: () => tokenFor("ann") });
        const table = await client.tables.join(await client.tables.create({ bank: "house" }));
        const opened = await client.rounds.create({ table: table.id, amount: 1000, deal: true });
        assert.equal(client.verify(await playOut(client, opened)), true);
        assert.equal((await client.rounds.list({ status: "ended" })).data.length, 1);

        const signal = Object.assign(new EventTarget(), { aborted: false });
        for await (const { events } of client.tables.follow(table, { after: 0, signal })) {
          assert.equal(events.at(-1).type, "round.ended");
          Object.assign(signal, { aborted: true }).dispatchEvent(new Event("abort"));
        }
        assert.equal((await refusalOf(client.me.get({}, { signal }))).name, "AbortError");
    """)

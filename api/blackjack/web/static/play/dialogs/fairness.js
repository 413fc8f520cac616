// The proof that a round's shoe was fixed before it was played.

import { chooseSeed, seedFor } from "../game/notes.js";
import { checkProof } from "../game/proof.js";
import { hasEnded } from "../game/replay.js";
import { button, field } from "../view/controls.js";
import { h } from "../view/dom.js";

const SEED = "[A-Za-z0-9_\\-]{1,64}";
const VERDICTS = { passed: "Passed", failed: "Failed", unchecked: "Not checked" };

export function openFairness(visit) {
  const { client, game } = visit;
  return visit.openDialog("fairness", async () => {
    // At a table the next round may be under way before anyone has had time to look at the last.
    const earlier =
      game.table && (await client.get(`rounds?status=ended&limit=1&table=${game.table.id}`)).data[0];
    const round = game.round && hasEnded(game.round) ? game.round : earlier;
    if (!round) return {};
    const events = await client.get(`rounds/${round.id}/events`);
    return { round, checks: await checkProof(round, events.data, game.player) };
  });
}

export function fairness(visit) {
  const { game, dialog } = visit;
  return [
    "Fairness",
    h(
      "p",
      null,
      "The server seals each shuffle by showing the hash of its seed. Your own seed then changes the shuffle, so neither side can choose the cards.",
    ),
    dialog.checks && lastRound(dialog),
    game.inPlay && thisRound(game.round),
    nextRound(visit),
  ];
}

function lastRound({ round, checks }) {
  const { server_seed_hash, server_seed, client_seeds } = round.fairness;
  const check = ([verdict, sentence]) =>
    h(`li.${verdict}`, null, h("strong", null, VERDICTS[verdict]), " ", h("span", null, sentence));
  return [
    h("h3", null, "The last round"),
    h("ul.checks", null, checks.map(check)),
    facts({
      Hash: server_seed_hash,
      "Server seed": server_seed,
      "Players’ seeds": client_seeds.map(({ seed }) => seed).join(", "),
    }),
    button(".link", { onpress: () => save(round) }, "Save the round as JSON"),
  ];
}

function thisRound({ fairness }) {
  return [
    h("h3", null, "This round"),
    facts({ Hash: fairness.server_seed_hash, "Server seed": "Sealed until the round ends" }),
  ];
}

function nextRound(visit) {
  const hash = visit.game.comingHash;
  const oninput = ({ target }) => target.validity.valid && chooseSeed(hash, target.value);
  const onchange = ({ target }) =>
    visit.say(target.validity.valid ? "" : "A seed is 1 to 64 letters, digits, - and _. Type another.");
  const input = {
    key: hash,
    value: seedFor(hash),
    pattern: SEED,
    required: true,
    spellcheck: "false",
    oninput,
    onchange,
  };
  return [h("h3", null, "The next deal"), facts({ Hash: hash }), field("Your seed", h("input.code", input))];
}

function facts(byName) {
  const fact = ([name, value]) => [h("dt", null, name), h("dd.code", null, value || "None")];
  return h("dl", null, Object.entries(byName).map(fact));
}

function save(round) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(round, null, 2)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${round.id}.json` }).click();
  URL.revokeObjectURL(href);
}

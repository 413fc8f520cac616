// The proof that a round's shoe was fixed before it was played.

import { checkProof } from "../game/proof.js";
import { hasEnded } from "../game/replay.js";
import { button, facts, field } from "../view/controls.js";
import { h } from "../view/dom.js";

const SEED = "[A-Za-z0-9_\\-]{1,64}";
const NO_SEED =
  "A seed is 1 to 64 letters, digits, - and _. What you typed is not one, so a random seed will be sent.";
const VERDICTS = { passed: "Passed", failed: "Failed", unchecked: "Not checked" };

export function openFairness(visit) {
  const { client, game } = visit;
  return visit.openDialog("fairness", {}, async () => {
    // At a table the next round may be under way before anyone has had time to look at the last.
    const earlier =
      game.table && (await client.rounds.list({ status: "ended", limit: 1, table: game.table.id })).data[0];
    const round = game.round && hasEnded(game.round) ? game.round : earlier;
    return round ? { round, checks: checkProof(round, game) } : {};
  });
}

export function fairness(visit) {
  const { game, dialog } = visit;
  return [
    "Fairness",
    h(
      "p",
      null,
      "The server seals each shuffle by showing the hash of its seed. A seed from your side then changes the shuffle, so neither side can choose the cards.",
    ),
    dialog.checks && [h("h3", null, "The last round"), proof(dialog.round, dialog.checks)],
    game.inPlay && thisRound(game.round),
    nextRound(visit),
  ];
}

export function proof(round, checks) {
  const { server_seed_hash, server_seed, client_seeds } = round.fairness;
  const check = ([verdict, sentence]) =>
    h(`li.${verdict}`, null, h("strong", null, VERDICTS[verdict]), " ", h("span", null, sentence));
  return [
    h("ul.checks", null, checks.map(check)),
    codes({
      Hash: server_seed_hash,
      "Server seed": server_seed ?? "Never shown",
      "Players’ seeds": client_seeds.map(({ seed }) => seed).join(", "),
    }),
    button(".link", { onpress: () => save(round) }, "Save the round as JSON"),
  ];
}

function thisRound({ fairness }) {
  return [
    h("h3", null, "This round"),
    codes({ Hash: fairness.server_seed_hash, "Server seed": "Sealed until the round ends" }),
  ];
}

function nextRound(visit) {
  const { comingHash: hash, notes } = visit.game;
  const { seed, origin } = notes.choiceFor(hash);
  const oninput = ({ target: { value, validity } }) => {
    if (value && validity.valid) notes.type(hash, value);
    else notes.draw(hash);
    visit.dialog.parting = validity.valid ? "" : NO_SEED;
    visit.say(visit.dialog.parting);
  };
  const input = {
    value: origin === "drawn" ? "" : seed,
    placeholder: "Leave it empty for a random one",
    pattern: SEED,
    spellcheck: "false",
    oninput,
  };
  return [
    h("h3", null, "The next deal"),
    codes({ Hash: hash, "Seed to send": seed }),
    field("Your seed", h("input.code", input)),
  ];
}

function codes(byName) {
  return facts(byName, { code: true });
}

function save(round) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(round, null, 2)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${round.id}.json` }).click();
  URL.revokeObjectURL(href);
}

// One player at one place, from opening the address until it changes.

import { Client, Refusal } from "../api/client.js";
import { Identity, SignedOut } from "../api/identity.js";
import { SoloGame } from "../game/solo.js";
import { TableGame } from "../game/table.js";
import { refusalWords } from "../words/refusals.js";

export class Visit {
  #ending = new AbortController();

  me = null;
  rulesets = [];
  game = null;
  /** Why there is no game, as {reason, retrySeconds}. */
  gate = null;
  /** The open dialog, as {name} and whatever it has loaded. */
  dialog = null;
  notice = "";

  constructor(address, { draw, reopen }) {
    Object.assign(this, { address, draw, reopen, signal: this.#ending.signal });
    this.client = new Client(this.signal, draw);
    this.identity = this.client.identity = new Identity(this.client);
  }

  async begin() {
    this.draw();
    try {
      await this.identity.establish(this.address);
      const [me, rulesets] = await Promise.all([
        this.client.get("me"),
        this.client.get("rulesets?limit=200"),
      ]);
      this.me = me;
      this.rulesets = rulesets.data.filter((ruleset) => !ruleset.archived);
      this.game = await (this.address.table ? TableGame : SoloGame).open(this);
      // The operator may have moved money while the player was elsewhere.
      addEventListener("focus", () => this.attempt(() => this.game.readBalance()), { signal: this.signal });
    } catch (error) {
      const missing = this.address.table ? "no_table" : "no_ruleset";
      this.close(error, error.status === 404 || error.status === 403 ? missing : "fault");
    }
    this.draw();
  }

  end() {
    this.#ending.abort();
  }

  /** Runs some work, and puts any failure into words. Says whether it succeeded. */
  async attempt(work) {
    try {
      await work();
      return true;
    } catch (error) {
      if (error instanceof Refusal) this.notice = refusalWords(error, this.game);
      else this.close(error, "fault");
      return false;
    } finally {
      this.draw();
    }
  }

  /** Replaces the game with a sentence and a way on. */
  close(error, reason) {
    if (this.signal.aborted) return;
    if (!(error instanceof SignedOut || error instanceof Refusal)) reportError(error);
    this.gate = error instanceof SignedOut ? error : { reason };
    this.dialog = null;
    this.end();
    this.draw();
  }

  say(notice) {
    this.notice = notice;
    this.draw();
  }

  /** `load` fetches more fields for the dialog while it is on show. */
  async openDialog(name, load = () => ({})) {
    const dialog = (this.dialog = { name });
    this.say("");
    await this.attempt(async () => Object.assign(dialog, await load()));
  }

  closeDialog() {
    this.dialog = null;
    this.say("");
  }
}

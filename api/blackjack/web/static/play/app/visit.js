// The page's state for one player in one game, from when the URL is opened until it changes.

import { allows, NotAllowed } from "../api/access.js";
import { connect, Refusal } from "../api/client.js";
import { Identity, SignedOut } from "../api/identity.js";
import { thisFrame } from "../api/storage.js";
import { SoloGame } from "../game/solo.js";
import { TableGame } from "../game/table.js";
import { refusalWords } from "../words/refusals.js";
import { addressWith } from "./address.js";
import { tellParent, warnOfExpiry } from "./parent.js";

const RECHECK_MS = 10_000;

export class Visit {
  #ending = new AbortController();
  #expiryWarning = null;

  /** The player's id. Until the token has been checked, it is whoever played here last. */
  player = thisFrame.get("player");
  me = null;
  /** What the token is for. */
  access = null;
  rulesets = [];
  game = null;
  /** Why there is no game, as {reason} and whatever its words need. */
  gate = null;
  /** The open dialog, as {name} and whatever it has loaded. */
  dialog = null;
  notice = "";

  constructor({ token, guest, ...place }, { draw, reopen }) {
    Object.assign(this, { credentials: { token, guest }, place, draw, reopen, signal: this.#ending.signal });
    this.client = connect((refusal) => this.identity.tokenAfter(refusal), this.signal, draw);
    this.identity = new Identity(this.client);
  }

  async signIn() {
    try {
      await this.identity.establish(this.credentials);
      const { client } = this;
      const reads = [client.me.get(), client.me.access(), client.rulesets.list({ limit: 200 })];
      const [me, access, rulesets] = await Promise.all(reads);
      const playable = rulesets.data.filter((ruleset) => !ruleset.archived);
      Object.assign(this, { player: me.id, me, access, rulesets: playable });
      this.identity.confirm(me.id);
      thisFrame.set("player", me.id);
    } catch (error) {
      this.close(error, "fault");
    }
  }

  async enter() {
    if (this.gate) return;
    this.#watchExpiry();
    try {
      this.game = await (this.place.table ? TableGame : SoloGame).open(this);
      // The operator may have moved money, or lifted a suspension, with no word to this page.
      addEventListener("focus", () => this.game.refresh(), { signal: this.signal });
      const timer = setInterval(() => this.game.account.expectsChange && this.game.refresh(), RECHECK_MS);
      this.signal.addEventListener("abort", () => clearInterval(timer));
    } catch (error) {
      const missing = this.place.table ? "no_table" : "no_ruleset";
      this.close(error, error.status === 404 || error.status === 403 ? missing : "fault");
    }
    this.draw();
  }

  /** Goes on playing with the token of `next`, if that visit is to the same game. Returns whether it did. */
  takeTokenOf(next) {
    const { game } = this;
    if (this.gate || next.gate || !game || next.place !== this.place) return false;
    if (next.me.livemode !== this.me.livemode || !allows(next.access, game.terms)) return false;
    Object.assign(this, { identity: next.identity, access: next.access, rulesets: next.rulesets });
    this.client.forgetToken();
    next.end();
    this.#watchExpiry();
    this.draw();
    return true;
  }

  #watchExpiry() {
    clearTimeout(this.#expiryWarning);
    if (!this.identity.isGuest) this.#expiryWarning = warnOfExpiry(this.player, this.access);
  }

  /** Opens another place, or this one afresh. */
  goTo(place) {
    history.pushState(history.state, "", addressWith(place));
    this.reopen();
  }

  end() {
    clearTimeout(this.#expiryWarning);
    this.#ending.abort();
  }

  /** Runs some work, and puts any failure into words. Says whether it succeeded. */
  async attempt(work) {
    try {
      await work();
      return true;
    } catch (error) {
      if (error instanceof Refusal) await this.#explain(error);
      else this.close(error, "fault");
      return false;
    } finally {
      this.draw();
    }
  }

  /** A refusal often means that something has happened elsewhere, so the game catches up first. */
  async #explain(refusal) {
    try {
      if ([409, 503].includes(refusal.status)) await this.game.catchUp(refusal);
      this.notice = refusalWords(refusal, this.game);
    } catch (error) {
      this.close(error, "fault");
    }
  }

  /** Replaces the game with a message that says why it ended, and what the player can do next. */
  close(error, reason) {
    if (this.signal.aborted) return;
    const hasReason = error instanceof SignedOut || error instanceof NotAllowed;
    if (!(hasReason || error instanceof Refusal)) reportError(error);
    this.gate = hasReason ? error : { reason };
    if (this.gate.reason === "token_expired") tellParent("token.expired", { player: this.identity.player });
    this.dialog = null;
    this.end();
    this.draw();
  }

  say(notice) {
    this.notice = notice;
    this.draw();
  }

  /** `load` fetches more fields for the dialog while it is on show. */
  async openDialog(name, fields = {}, load = () => ({})) {
    const dialog = { name, ...fields };
    this.dialog = dialog;
    this.say("");
    await this.attempt(async () => Object.assign(dialog, await load()));
  }

  /** Closes the dialog, and shows its `parting` message if it has one. */
  closeDialog() {
    this.say(this.dialog?.parting ?? "");
    this.dialog = null;
  }
}

// The page's state for one player in one game, from when the URL is opened until it changes.

import { allows, NotAllowed, requireAllowed } from "../api/access.js";
import { connect, Refusal } from "../api/client.js";
import { readListings } from "../api/games.js";
import { Identity, SignedOut } from "../api/identity.js";
import { thisFrame } from "../api/storage.js";
import { openFriends } from "../dialogs/friends.js";
import { showNewRules } from "../dialogs/new-rules.js";
import { stillHolds } from "../game/notices.js";
import { OpenRounds } from "../game/open-rounds.js";
import { Pause } from "../game/pause.js";
import { SoloGame } from "../game/solo.js";
import { TableGame } from "../game/table.js";
import { Offers } from "../promotions/offers.js";
import { openPromotion, resumePromotion } from "../promotions/opening.js";
import { refusalWords } from "../words/refusals.js";
import { addressWith, placeOf } from "./address.js";
import { Endings } from "./endings.js";
import { tellOfToken, tellParent, warnOfExpiry } from "./parent.js";
import { Rechecks } from "./rechecks.js";

const TOKEN_MESSAGES = { token_expired: "token.expired", unauthorized: "token.revoked" };

export class Visit {
  #ending = new AbortController();
  #expiryWarning = null;
  /** The message on show, as {text, holds}. */
  #notice = null;

  /** The player's id. Until the token has been checked, it is whoever played here last. */
  player = thisFrame.get("player");
  me = null;
  /** What the token is for. */
  access = null;
  rulesets = [];
  /** The operator's games that the player may play. */
  listings = [];
  /** True if the page shows the lobby, and so has no `game`. */
  atLobby = false;
  game = null;
  /** Why there is no game, as {reason} and whatever its words need. */
  gate = null;
  /** The open dialog, as {name} and whatever it has loaded. */
  dialog = null;
  openRounds = new OpenRounds(this);
  offers = new Offers(this);
  pause = new Pause(this);
  endings = new Endings(this);

  constructor({ token, guest, code, ...place }, { draw, reopen }) {
    Object.assign(this, { credentials: { token, guest }, code, place, draw, reopen });
    this.signal = this.#ending.signal;
    this.client = connect((refusal) => this.identity.tokenAfter(refusal), this.signal, draw);
    this.identity = new Identity(this.client);
    this.rechecks = new Rechecks(this);
  }

  async signIn() {
    try {
      await this.identity.establish(this.credentials);
      const { client } = this;
      const reads = [client.me.get(), client.me.access(), client.rulesets.list({ limit: 200 })];
      const [me, access, rulesets, listings] = await Promise.all([...reads, readListings(client)]);
      const playable = rulesets.data.filter((ruleset) => !ruleset.archived);
      Object.assign(this, { player: me.id, me, access, rulesets: playable, listings });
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
      await Promise.all([this.pause.read(), this.#openPlace()]);
      const { game = null, ruleset = null } = this.game?.terms ?? {};
      tellParent("ready", {
        player: this.player,
        table: this.game?.table?.id ?? null,
        game,
        ruleset,
        currency: this.game?.currency ?? null,
        ...this.game?.promotion,
      });
      this.game?.tellIfBroke();
      if (this.code) this.openDialog("joinByCode", { code: this.code });
    } catch (error) {
      const missing = this.place.table ? "no_table" : "no_ruleset";
      this.close(error, error.status === 404 || error.status === 403 ? missing : "fault");
    }
    this.draw();
    if (this.signal.aborted) return;
    this.rechecks.start();
    await this.attempt(async () => {
      await this.openRounds.read(this.game?.shown);
      await this.endings.findUnansweredDeal();
      await this.endings.check();
    });
  }

  /** Opens a table, a promotion, a solo game or the lobby. A game that players bank needs a table first. */
  async #openPlace() {
    const { access, client, place } = this;
    if (place.table) {
      this.game = await TableGame.open(this);
      return;
    }
    this.game = await openPromotion(this);
    if (this.game) return;
    const id = place.game || (access.games?.length === 1 && access.games[0]);
    if (id) await requireAllowed(this, { game: id });
    // The offers are read before anything is shown, so that they move nothing from under a finger.
    const [listing] = await Promise.all([id ? client.games.get(id) : null, this.offers.read()]);
    this.atLobby = listing ? listing.bank === "players" : Boolean(access.games);
    if (!this.atLobby) this.game = (await resumePromotion(this, listing)) ?? (await SoloGame.open(this, listing));
    else if (listing?.enabled && !this.code) openFriends(this, listing);
  }

  /** The game, or null if there is none or a message has replaced it. */
  get gameOnShow() {
    return this.gate ? null : this.game;
  }

  /** Tournaments and free bets are offered in the lobby, and above ordinary solo play. */
  get showsOffers() {
    const { game } = this;
    return game ? !(game.table || game.tournament || game.freeBet) : this.atLobby;
  }

  async readListings() {
    this.listings = await readListings(this.client);
  }

  /** Goes on with the token of `next`, if that visit is to the same game or lobby. Returns whether it did. */
  takeTokenOf(next) {
    const { game } = this;
    if (this.gate || next.gate || next.code || next.place !== this.place) return false;
    const isSameLobby = this.atLobby && String(next.access.games) === String(this.access.games);
    const isAllowed = game ? allows(next.access, game.terms) : isSameLobby;
    if (!isAllowed || next.me.livemode !== this.me.livemode) return false;
    const { identity, access, rulesets, listings } = next;
    Object.assign(this, { identity, access, rulesets, listings });
    this.client.forgetToken();
    next.end();
    this.#watchExpiry();
    this.draw();
    return true;
  }

  #watchExpiry() {
    clearTimeout(this.#expiryWarning);
    if (!this.identity.isGuest) this.#expiryWarning = warnOfExpiry(this.identity, this.access);
  }

  /** Opens another place, or this one afresh. */
  goTo(place) {
    history.pushState(history.state, "", addressWith(place));
    this.reopen();
  }

  /** Goes to an open round. Solo play can have several under one rule set, which an address cannot tell apart. */
  goToRound(round) {
    const { game } = this;
    if (!this.gate && game && !game.table && game.isLike(round)) game.switchTo(round);
    else this.goTo(placeOf(round));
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
      if (!(error instanceof Refusal)) this.close(error, "fault");
      else if (!this.gate) await this.#explain(error);
      return false;
    } finally {
      this.draw();
    }
  }

  /** A refusal often means that something has happened elsewhere, so the game catches up first. */
  async #explain(refusal) {
    try {
      const { code, status } = refusal;
      if (code === "paused") await this.pause.read();
      if (code === "game_changed" || code === "game_disabled") {
        await Promise.all([this.readListings(), this.game?.readTerms(refusal.ruleset)]);
      }
      if ([409, 503].includes(status)) await this.game?.catchUp(refusal);
      // The strip about the pause, and the dialog of new rules, say all that there is to say.
      if (code === "paused" && this.pause.current) return;
      if (code === "game_changed" && !this.dialog && this.game?.next.haveChanged) {
        showNewRules(this.game);
        return;
      }
      this.say(refusalWords(refusal, this.game), this.game ? stillHolds(refusal, this.game) : undefined);
      if (code === "insufficient_funds") this.game.tellOfShortage(null);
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
    this.dialog = null;
    this.#notice = null;
    const { reason: why } = this.gate;
    const { identity } = this;
    if (TOKEN_MESSAGES[why] && identity.token && !identity.isGuest)
      tellOfToken(TOKEN_MESSAGES[why], identity);
    if (why === "barred" || why === "no_table") this.endings.noteBan(this.place.table);
    // While the token works, the page goes on watching the player's open rounds.
    if (error instanceof SignedOut || why === "fault") this.end();
    else this.rechecks.now();
    this.draw();
  }

  /** The message on show. Once it has stopped being true, it does not come back. */
  get notice() {
    if (!this.#notice?.holds()) this.#notice = null;
    return this.#notice?.text ?? "";
  }

  /** Shows a message for as long as `holds` returns true. */
  say(text, holds = () => true) {
    this.#notice = text ? { text, holds } : null;
    this.rechecks.postpone(Boolean(text));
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

// What solo play and a shared table have in common: preparing bets, making moves, and showing what happened.

import { Refusal } from "../api/client.js";
import { thisTab } from "../api/storage.js";
import { tellParent } from "../app/parent.js";
import { Money } from "../words/money.js";
import { lapseWords, narrate } from "../words/story.js";
import { Account } from "./account.js";
import { Insurance } from "./insurance.js";
import { Notes } from "./notes.js";
import { stillHolds } from "./notices.js";
import { pausesFor, sleep } from "./pace.js";
import { hasEnded, replay } from "./replay.js";
import { EMPTY, amountAt, limitsAt, stakeOf, totalOf, withAmount } from "./slip.js";
import { NextTerms } from "./terms.js";

/** The buttons are disabled this long after a move, so that a double tap cannot make the next decision. */
const REST_MS = 350;
const STORY_LINES = 40;

const repeatNameOf = (player) => `repeat ${player}`;

/** Turns off Repeat bets in the player's games for money. */
export function stopRepeatingBets(player) {
  thisTab.set(repeatNameOf(player), false);
}

export class Game {
  /** The round as the API last gave it. */
  round = null;
  /** The round as the felt shows it, which trails `round` while events are played out. */
  shown = null;
  table = null;
  /** What makes this game's rounds a promotion's, as the API names it: {tournament}, {free_bet} or nothing. */
  promotion = {};
  /** The tournament, or the grant of free bets, that is being played. */
  tournament = null;
  freeBet = null;
  /** The last decision that was made for the player, as {round, text}. */
  lapse = null;
  slip = EMPTY;
  /** Whether a click on a box takes chips off it. */
  lowering = false;
  insurance = new Insurance(this);
  hint = null;
  awaitingHint = false;
  /** What has happened, as {key, text}, for a screen reader. */
  story = [];
  moving = false;
  /** True while the bets are being sent for the deal. No chips can be added meanwhile. */
  dealing = false;
  animating = false;
  /** The banker's cover that the round holds. No event reports it, so it is updated with the balance. */
  #cover = 0;
  /** Whether the account has been read since the player last came to have too little to bet. */
  knownBroke = false;
  #toldBroke = false;
  /** Counts the calls of `show`, so that a read can tell that newer events were shown while it waited. */
  #showings = 0;
  #readOvertaken = false;
  #lastRefresh = Promise.resolve();
  #nextRefresh = null;

  /** `listing` is the operator's game, or null for play under a plain rule set. */
  constructor(visit, listing, ruleset, currency) {
    Object.assign(this, { visit, currency, client: visit.client });
    this.player = visit.me.id;
    this.account = new Account(visit, currency);
    this.notes = new Notes(this.player);
    this.next = new NextTerms(visit.client, listing, ruleset);
    this.balance = this.account.wallet.available;
    this.repeat = thisTab.get(this.repeatName) ?? false;
    this.useRuleset(ruleset);
  }

  /** Lays the felt and the chips out for a rule set. */
  useRuleset(ruleset) {
    const { rules } = ruleset;
    Object.assign(this, { ruleset, rules, money: new Money(rules.units_per_chip) });
    this.chips = rules.chips.toSorted((a, b) => a - b);
    if (!this.chips.includes(this.chip)) {
      this.chip = this.chips.find((chip) => chip >= rules.min_bet) ?? this.chips.at(-1);
    }
  }

  /** What a token must allow for this game. */
  get terms() {
    const { next, ruleset, currency, table } = this;
    return { game: next.listing?.id ?? null, ruleset: ruleset.id, currency, bank: table?.bank ?? "house" };
  }

  get title() {
    return this.next.listing?.name ?? this.ruleset.id;
  }

  get givesHints() {
    return this.visit.access.hints && this.next.listing?.hints !== false;
  }

  /** Whether the player must look at new rules before they bet. A round that is open keeps its own. */
  get hasNewRules() {
    return (
      this.next.haveChanged && (this.between || (!this.inPlay && this.shown.ruleset !== this.next.seen.id))
    );
  }

  /** Whether the operator has stopped new rounds, by a pause or by disabling the game. */
  get isStopped() {
    return this.between && Boolean(this.visit.pause.current || this.next.isDisabled);
  }

  /** Whether a promotion has no round for the player: it has not begun, or has run out. */
  get offersNoRound() {
    return false;
  }

  /** Switches to the new rules, now that the player is being shown them. */
  takeNewRules() {
    this.next.seen = this.next.offered;
    // Bets that are still in the page may be outside the new limits.
    if (!this.table) Object.assign(this, { shown: null, slip: EMPTY });
    this.useRuleset(this.next.seen);
  }

  get busy() {
    return this.moving || this.animating;
  }

  /** What the API offers in the round on show. */
  get actions() {
    return this.shown?.you?.actions ?? [];
  }

  get between() {
    return !this.shown || hasEnded(this.shown);
  }

  get inPlay() {
    return !this.between && this.shown.status !== "betting";
  }

  get banking() {
    return !this.between && this.shown.dealer.player === this.player;
  }

  /** What the player has in the round on show. */
  get staked() {
    if (this.between) return 0;
    if (this.banking) return this.#cover;
    return this.ownStakeIn(this.shown);
  }

  ownStakeIn(round) {
    return stakeOf(round, (player) => player === this.player);
  }

  get broke() {
    return !this.inPlay && !this.banking && this.funds < this.rules.min_bet;
  }

  get funds() {
    return this.balance + this.staked;
  }

  /** Whether the page shows a hindrance that a deposit, a wallet or the operator could remove unannounced. */
  get expectsChange() {
    const { account, funds, rules } = this;
    const obstacles = Object.values(this.shown?.you?.unavailable ?? {});
    return (
      account.expectsChange ||
      this.next.isDisabled ||
      this.broke ||
      account.limits.some(({ remaining }) => remaining < rules.min_bet) ||
      obstacles.some((obstacle) => ["insufficient_funds", "loss_limit"].includes(obstacle)) ||
      (this.actions.includes("insure") && this.insurance.premium > this.balance) ||
      (this.repeat && !this.inPlay && totalOf(this.repeatable) > funds)
    );
  }

  isHere({ id, table }) {
    return table ? table === this.table?.id : id === this.round?.id;
  }

  willShowEndOf(id) {
    return this.shown?.id === id
      ? !hasEnded(this.shown)
      : this.round?.id === id && (this.busy || !hasEnded(this.round));
  }

  get repeatName() {
    return repeatNameOf(this.player);
  }

  get repeatable() {
    return this.lastSlip;
  }

  get slipToRepeat() {
    return this.repeat && totalOf(this.repeatable) <= this.funds ? this.repeatable : EMPTY;
  }

  get lastSlip() {
    return thisTab.get(this.#slipName) ?? EMPTY;
  }

  set lastSlip(slip) {
    thisTab.set(this.#slipName, slip);
  }

  get #slipName() {
    return ["slip", this.player, this.table?.id, this.ruleset.id, this.currency].join(" ");
  }

  change(fields) {
    Object.assign(this, fields);
    this.visit.draw();
  }

  /** Adds the chosen chip to a spot, or takes it off. The amount stays within the rule set's limits. */
  async changeBet(spot, down, fundsChecked = false) {
    if (!this.takesBets || this.dealing) return;
    const { least, most } = limitsAt(this.rules, spot);
    const before = amountAt(this.slip, spot);
    const chip = Math.ceil(this.chip / this.rules.bet_step) * this.rules.bet_step;
    const lowered = before - chip < least ? 0 : before - chip;
    const amount = down ? lowered : Math.min(Math.max(before + chip, least), most);
    const slip = withAmount(this.slip, spot, amount, this.player);
    const { funds, round } = this;
    const whileBetting = () => this.takesBets && this.round?.id === round?.id;
    if (!down && before === most) {
      this.visit.say(`The most that you can bet there is ${this.money.plain(most)}.`, whileBetting);
    } else if (amountAt(slip, spot) !== amount) {
      this.visit.say("A side bet needs a main bet. Place that first.", whileBetting);
    } else if (down || totalOf(slip) <= funds) {
      this.setSlip(slip);
    } else if (!fundsChecked) {
      if ((await this.refresh()) && whileBetting()) await this.changeBet(spot, down, true);
    } else if (this.account.wallet.stale) {
      // The balance is not known, so the wallet itself must accept or refuse the stake.
      this.setSlip(slip);
    } else {
      const text = `You have only ${this.money.plain(funds)} to bet. Choose a smaller chip.`;
      this.visit.say(text, () => whileBetting() && this.funds === funds);
      this.tellOfShortage(totalOf(slip) - funds);
    }
  }

  /** Handles a press on a move that is dimmed for lack of funds: reads the balance, and says what is missing. */
  async askForFunds(cost) {
    if (this.busy || !(await this.refresh()) || this.balance >= cost || this.account.wallet.stale) return;
    const refusal = { code: "insufficient_funds" };
    const text = `That takes ${this.money.plain(cost)}, and you have ${this.money.plain(this.balance)}.`;
    this.visit.say(text, stillHolds(refusal, this));
    this.tellOfShortage(cost - this.balance);
  }

  /** Tells the parent page that funds are short. `short` is how much more is needed, or null if unknown. */
  tellOfShortage(short) {
    const { player, currency, balance } = this;
    tellParent("out_of_funds", { player, currency, balance, short });
  }

  /** Tells the parent page once each time that the player runs out, so that its `refresh` starts no loop. */
  tellIfBroke() {
    const { stale, owed } = this.account.wallet;
    if (!this.knownBroke) this.#toldBroke = false;
    else if (!this.#toldBroke && !stale && !owed && this.visit.game === this && (!this.table || this.seat)) {
      this.#toldBroke = true;
      this.tellOfShortage(this.rules.min_bet - this.funds);
    }
  }

  setSlip(slip) {
    this.slip = slip;
    this.lapse = null;
    this.lowering &&= slip.bets.length > 0;
    this.visit.say("");
  }

  setRepeat(repeat) {
    thisTab.set(this.repeatName, repeat);
    this.change({ repeat });
    this.repeatBets();
  }

  repeatBets() {
    const slip = this.slipToRepeat;
    if (this.takesBets && !this.slip.bets.length && slip.bets.length) this.setSlip(slip);
  }

  deal() {
    return this.move(async () => {
      this.change({ dealing: true });
      await this.sendDeal().finally(() => this.change({ dealing: false }));
    });
  }

  insure(accept) {
    const boxes = this.insurance.insuredBoxes;
    return this.move(() => this.send("insure", accept ? { accept, boxes } : { accept }));
  }

  takeEvenMoney() {
    const boxes = this.insurance.evenMoneyBoxes;
    return this.move(() => this.send("insure", { accept: true, even_money: true, boxes }));
  }

  act(action, terms = {}) {
    return this.move(() => this.send("act", { action, ...terms, hand: this.shown.you.hand }));
  }

  async askForHint() {
    const { id } = this.shown;
    this.change({ awaitingHint: true });
    await this.visit.attempt(async () => {
      try {
        const hint = await this.client.rounds.hint(id);
        if (this.shown?.id === id && this.shown.you?.turn === hint.turn) this.hint = hint;
        else if (this.awaitingHint) throw new Refusal({ code: "stale_turn", status: 409 });
      } catch (error) {
        // A player who moved without waiting for the hint need not hear that it came too late.
        if (this.awaitingHint || error.status !== 409) throw error;
      }
    });
    this.change({ awaitingHint: false });
  }

  /**
   * Reads the player's account and then the open round, so that the balance never runs ahead of the cards.
   * Returns false if the felt moved on meanwhile, since what moved it brought a balance of its own.
   */
  async readPlayer() {
    const showings = this.#showings;
    await this.account.read();
    const { available } = this.account.wallet;
    const round = !this.between && this.shown.you && (await this.client.rounds.get(this.shown));
    this.#readOvertaken = this.animating || this.dealing || showings !== this.#showings;
    const isCurrent = !this.#readOvertaken && (!round || round.version === this.shown.version);
    if (isCurrent) {
      this.balance = available;
      // A change of funds or a lifted suspension changes what the round offers, and not its version.
      if (round) this.shown = round;
      if (round && this.round.id === round.id && this.round.version === round.version) this.round = round;
    } else if (!this.#readOvertaken) {
      await this.movedOn(round);
    }
    await this.visit.openRounds.read(this.shown);
    this.knownBroke = this.broke && (this.knownBroke || (isCurrent && showings === this.#showings));
    this.tellIfBroke();
    return isCurrent;
  }

  /** Called when a read finds that the open round has changed. A table need do nothing: its events will show it. */
  async movedOn(_round) {}

  /** Reads the player again, and says whether that succeeded. Calls that come during one read share the next. */
  refresh() {
    this.#nextRefresh ??= this.#lastRefresh.then(() => {
      this.#nextRefresh = null;
      this.#lastRefresh = this.visit.attempt(async () => {
        await this.readPlayer();
        if (this.#readOvertaken && !this.animating && !this.dealing) await this.readPlayer();
      });
      return this.#lastRefresh;
    });
    return this.#nextRefresh;
  }

  checkBalance() {
    return this.refresh();
  }

  /** Reads a round's events that the page missed, for what the round itself does not show. */
  async loadMissedEvents(round) {
    const { data } = await this.client.rounds.events(round);
    for (const event of data) this.#noteLapse(event, round);
    return data;
  }

  /** Makes a move, unless another is under way. */
  async move(work) {
    if (this.busy) return;
    this.change({ moving: true, lapse: null, hint: null, awaitingHint: false });
    this.visit.say("");
    await Promise.all([this.visit.attempt(work), sleep(REST_MS)]);
    this.change({ moving: false });
  }

  async send(verb, body) {
    const round = await this.client.rounds[verb](this.round, body);
    await this.accept(round);
    return round;
  }

  /** Plays the events out on the felt, and ends on `round`. */
  async show(events, round) {
    const { endings, openRounds } = this.visit;
    this.#showings += 1;
    if (round) this.notes.noteRound(round);
    if (round?.you?.in_play) endings.watch(round.id);
    openRounds.forget(round?.id);
    const pauses = pausesFor(events);
    const { staked } = this;
    this.shown = structuredClone(this.shown);
    for (const [index, event] of events.entries()) {
      if (event.type === "round.opened") {
        // The last result may stay on the screen for a while, so the balance beside it must include it.
        if (round?.you && event.round === round.id) this.balance = round.you.balance + round.you.in_play;
        this.#cover = 0;
        await this.beforeNextRound(round);
      }
      this.shown = replay(this.shown, event);
      this.noteEvent(event);
      if (pauses[index]) {
        this.change({ animating: true });
        await sleep(pauses[index]);
      }
    }
    // The round may have ended while its events could not be followed.
    const unseen = !this.between && (round?.id !== this.shown.id || hasEnded(round)) && this.shown.id;
    if (round?.you) this.balance = round.you.balance;
    this.#cover = round?.you?.in_play ?? 0;
    if (round?.you?.turn !== this.hint?.turn) this.hint = null;
    if (round?.status !== "insurance") this.insurance.unticked.clear();
    this.change({ shown: round, animating: false });
    if (unseen) this.#announceEnd(round?.id === unseen ? round : await this.client.rounds.get(unseen));
    const { account } = this;
    this.knownBroke &&= this.broke;
    this.tellIfBroke();
    const ended = unseen || events.some(({ type }) => type === "round.ended");
    // A table also reports a lowered bet before an external wallet has been credited with the difference.
    const returned = ended || this.staked < staked;
    // A stake that an external wallet has taken shows that it is answering again.
    const recovered = this.staked > staked && account.expectsChange;
    const unsure = this.#readOvertaken || (this.broke && !this.knownBroke);
    if (unsure || recovered || (returned && account.needsReadAfterRound)) this.refresh();
  }

  async beforeNextRound(_round) {}

  noteEvent(event) {
    const text = narrate(event, this);
    if (text) this.story = [...this.story.slice(-STORY_LINES), { key: `${event.round} ${event.seq}`, text }];
    this.#noteLapse(event, this.shown);
    if (event.type === "round.ended") this.#announceEnd({ id: event.round, results: event.results });
  }

  #noteLapse(event, round) {
    const text = lapseWords(event, round, this.player);
    if (text) this.lapse = { round: event.round, text };
    else if (event.type === "card.dealt" && event.round !== this.lapse?.round) this.lapse = null;
  }

  #announceEnd({ id, results }) {
    const { table, currency, promotion } = this;
    this.visit.endings.announce({ id, results, table: table?.id ?? null, currency, ...promotion });
  }
}

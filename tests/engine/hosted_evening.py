"""An evening at a table whose operator seats bots, kicks people, excludes them and sets their limits."""

from msgspec.structs import replace

from blackjack.engine.bets.loss_limits import PERIODS
from blackjack.engine.commands import Act, CatchUp, Deal, Insure, Join, Kick, Leave, PlaceBets, SeatBot
from blackjack.engine.refusal import Refusal
from blackjack.engine.table.bots import next_move
from blackjack.store.format.records import Account, Suspension
from tests.engine.bots import by_the_chart, move_bot
from tests.engine.evening import APPETITE, Evening
from tests.engine.games import HOUR, MINUTE, SECOND

BOTS = ("rob", "sam", "tim")
VERBS = {PlaceBets: "bet", Deal: "deal", Insure: "insure", Act: "act", Leave: "leave"}


class HostedEvening(Evening):
    """In every fifth, bots play the chart. In the rest they choose at random, which makes them bolder."""

    def __init__(self, place, seed):
        super().__init__(place, seed)
        self.everyone = (*self.players, *BOTS)
        self.accounts = {player: Account(player, solo=None) for player in self.everyone}
        self.plays_the_chart = seed % 5 == 0
        self.are_bots_stalled = False
        for bot in BOTS:
            self.game.wallets[bot] = 0
            self._cash(bot)

    def _something_happens(self):
        random, game = self.random, self.game
        luck, anyone = random.random(), random.choice(self.everyone)
        seated = [seat.player for seat in game.host.seats]
        if game.round and game.round.status in ("insurance", "banker"):
            luck /= 2
        if luck < 0.02 and seated:
            yield from self._kick(random.choice(seated))
        elif luck < 0.026:
            yield from self._exclude(anyone)
        elif luck < 0.04:
            self._limit(anyone)
        elif luck < 0.043:
            yield from self._wait(random.choice((23, 25, 6 * 24, 20 * 24)) * HOUR)
        elif luck < 0.05:
            self._cash(random.choice(BOTS))
        elif luck < (0.09 if self.are_bots_stalled else 0.054):
            self.are_bots_stalled = not self.are_bots_stalled
            self.record.append({"verb": "stall", "stalled": self.are_bots_stalled})
            if not self.are_bots_stalled:
                yield from self._wait(SECOND)
        elif luck < 0.13:
            yield from self._seat_bot(random.choice(BOTS))
        else:
            yield from super()._something_happens()

    def _seat_bot(self, bot):
        amount = self.random.choice((None, self.rules.min_bet + 3 * self.rules.bet_step))
        limit = self.random.choice((None, None, None, 0, 20 * self.rules.min_bet))
        seat = self.game.host.seat(bot)
        if not (seat and seat.kicked):
            command = SeatBot(bot, None, limit, amount)
            yield from self._ask("seat bot", bot, command, amount=amount, bank_limit=limit)

    def _kick(self, player):
        yield from self._ask("kick", player, Kick(player))
        if player not in BOTS and self.game.is_seated(player):
            ways_back = (("join", player, Join(player)), ("quit", player, Leave(player, now=True)))
            yield from self._ask(*self.random.choice(ways_back))

    def _exclude(self, player):
        game, account = self.game, self.accounts[player]
        exclusion = Suspension(game.now, game.now + self.random.choice((5 * SECOND, MINUTE, HOUR, 30 * HOUR)))
        if not (account.exclusion and account.exclusion.outlasts(exclusion)):
            self.accounts[player] = replace(account, exclusion=exclusion)
        self.record.append({"verb": "exclude", "player": player, "now": game.now, "until": exclusion.until})
        yield from self._ask("wait", None, CatchUp())

    def _suspend(self, players):
        for player, account in self.accounts.items():
            suspension = Suspension(self.game.now, None) if player in players else None
            self.accounts[player] = replace(account, suspension=suspension)
        super()._suspend(players)

    def _limit(self, player):
        bets = self.random.choice((None, 0, 1, 3, 8, 20, 100))
        amounts = {self.random.choice(PERIODS): bets and bets * self.rules.min_bet}
        if bets is not None or player in self.game.limits:
            self.game.limit(player, **amounts)
        self.record.append({"verb": "limit", "player": player, "now": self.game.now, "amounts": amounts})

    def _move(self, anyone):
        if self._bot_due() and (self.random.random() < 0.5 or not self._awake()):
            yield from self._wait(max(self._bot_due() - self.game.now, 0))
        else:
            yield from super()._move(anyone)

    def _awake(self):
        return [player for player in super()._awake() if player not in BOTS]

    def _bot_due(self):
        move = next_move(self.game.host, self.game.round)
        return move[1] if move and not self.are_bots_stalled else None

    def _next_look(self):
        return min(filter(None, (super()._next_look(), self._bot_due())), default=None)

    def _look(self):
        if super()._next_look() <= self.game.now:
            yield from super()._look()
            return
        shown = {"refusals": [], "choices": None}

        def strategy(view):
            appetite = {each: APPETITE[each] * self.random.random() for each in view["you"]["actions"]}
            at_random = sorted(appetite, key=appetite.get, reverse=True)
            shown["choices"] = by_the_chart(view) if self.plays_the_chart else at_random
            return shown["choices"]

        def make(first, *rest):
            try:
                self._run(VERBS[type(first)], first.player, first, *rest, **shown)
            except Refusal as refusal:
                shown["refusals"].append(refusal.code)
                raise

        self._read_accounts()
        move_bot(self.game, strategy, make)
        yield self.game

    def _run(self, *request, **details):
        self._read_accounts()
        super()._run(*request, **details)

    def _read_accounts(self):
        now = self.game.now
        self.game.suspended = {each.player for each in self.accounts.values() if each.suspension_at(now)}

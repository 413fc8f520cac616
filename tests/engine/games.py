"""The world round the pure engine: wallets, a clock and seeds, for a solo player or a table."""

from collections import Counter, defaultdict
from itertools import count
from random import Random

from msgspec.msgpack import encode
from msgspec.structs import replace

from blackjack.engine import solo
from blackjack.engine.bets.loss_limits import LossLimits
from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import CatchUp, Open
from blackjack.engine.draft import Context
from blackjack.engine.money import Purse
from blackjack.engine.round import Seed
from blackjack.engine.table import step as table_game
from blackjack.engine.table.state import Table
from blackjack.engine.views.event_view import batch_view
from blackjack.engine.views.view import Viewer, round_view, table_view

SECOND, MINUTE, HOUR = 1000, 60_000, 3_600_000
OPENING_TIME = 1_893_456_000_000
FUNDS = 100_000


class Game:
    def __init__(self, rules, seed):
        self.rules = rules
        self.now = OPENING_TIME
        self.epoch = "first"
        self.archived = False
        self.wallets = defaultdict(lambda: FUNDS)
        self.suspended = set()
        self.limits = {}
        """By player, their `LossLimits`."""
        self._lost = Counter()
        self.pot = 0
        """What the round's own account holds."""
        self.house = 0
        self.host = self.round = self.last = None
        self.log = []
        self._random = Random(seed)
        self._round_numbers = count(1)

    def new_seed(self):
        return Seed(self._random.randbytes(32), self.epoch)

    def purse(self, player):
        party = self.round.party(player) if self.round else None
        in_play, limits = party.held if party else 0, self.limits.get(player)
        remaining_limit = limits and limits.remaining_limit(self._lost[player], in_play, self.now)
        return Purse(self.wallets[player], in_play, player in self.suspended, remaining_limit)

    def limit(self, player, **amounts):
        """Such as `limit("ann", day=1000, week=None)`."""
        limits = self.limits.get(player) or LossLimits.starting(self.now)
        self.limits[player] = limits.changed(amounts, self.now)

    def attempt(self, *commands):
        """The step that these commands would make. Accepted or refused, they must leave the state alone."""
        context = Context(
            now=self.now,
            rules=self.rules,
            purse=self.purse,
            epoch=self.epoch,
            draw_seed=lambda: self.new_seed().secret,
            new_round_id=lambda: f"round-{next(self._round_numbers)}",
            archived=self.archived,
        )
        before = encode((self.host, self.round, commands))
        try:
            return self._step(commands, context)
        finally:
            assert encode((self.host, self.round, commands)) == before, "the step changed its input"

    def run(self, *commands):
        step = self.last = self.attempt(*commands)
        self.host, self.round = step.host, step.round or self.round
        self.log.append((step.batch, step.round and step.round.id))
        for movement in step.movements:
            self._move_money(*movement)
        if step.round and step.round.status == "settled":
            self._count_losses(step.round)
        return self

    def _count_losses(self, round):
        for party in round.parties:
            if party.net and (limits := self.limits.get(party.player)):
                if limits.is_stale(self.now):
                    self.limits[party.player] = limits.carried_to(self.now, self._lost.pop(party.player, 0))
                self._lost[party.player] -= party.net

    def _move_money(self, kind, player, amount):
        if kind == "house":
            self.house += amount
            self.pot -= amount
        else:
            assert amount > 0
            staked = amount if kind == "stake" else -amount
            self.wallets[player] -= staked
            self.pot += staked
            assert self.wallets[player] >= 0, f"{player} is overdrawn"
        assert self.pot >= 0, "the round paid more than it held"

    def wait(self, ms, outages=()):
        """Time passes, and then the clock looks at the game once."""
        self.now += ms
        return self.run(CatchUp(list(outages)))

    def time_out(self):
        return self.wait(self.round.deadline - self.now)

    def stack(self, stack):
        self.host = replace(self.host, place=replace(self.host.place, stack=stack))

    def view(self, player=None):
        """The round, as a player sees it or else a spectator."""
        if self.round is None:
            return None
        viewer = Viewer(self.now, False)
        if player:
            viewer = Viewer(self.now, False, player, self.purse(player), self.is_seated(player))
        return round_view(self.round, self.rules, self.host.place.next_seed, viewer, [])

    def events(self, player=None):
        """Those of the last step."""
        return batch_view(*self.log[-1], player)

    def history(self, player=None, type=None):
        events = [event for batch, round in self.log for event in batch_view(batch, round, player)]
        return [event for event in events if type in (None, event["type"])]

    @property
    def status(self):
        return self.view()["status"]

    @property
    def waiting_on(self):
        return [each["player"] for each in self.view()["waiting_on"]]

    @property
    def dealer(self):
        return spoken(self.view()["dealer"]["cards"])

    @property
    def nets(self):
        return {result["player"]: result["net"] for result in self.view()["results"]}

    @property
    def cards_out(self):
        return Counter(self.round.dealer + [card for hand in self.round.hands for card in hand.cards])


class SoloGame(Game):
    def __init__(self, rules, seed=0):
        super().__init__(rules, seed)
        self.host = solo.Solo(Carryover(self.new_seed()))

    def _step(self, commands, context):
        return solo.step(self.host, None if isinstance(commands[0], Open) else self.round, commands, context)

    def is_seated(self, player):
        return player == self.round.parties[0].player


class TableGame(Game):
    def __init__(self, rules, settings, seed=0):
        super().__init__(rules, seed)
        self.host = Table("table-1", settings, Carryover(self.new_seed()), self.now)

    def _step(self, commands, context):
        return table_game.step(self.host, self.round, commands, context)

    def is_seated(self, player):
        return self.host.seat(player) is not None

    def table_view(self, player=None):
        return table_view(self.host, self.view(player), livemode=False)


def spoken(cards):
    """Cards as the tests write them, with `??` for a hidden one."""
    return " ".join(card or "??" for card in cards)

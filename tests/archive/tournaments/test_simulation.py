"""Live-ops runs tournaments while people play them, workers die during settlement, and history is trimmed.

The seed fixes every request, card and death, so a failure can be run again. The judge counts chips from
the cards, works out its own ranks and prizes, and shares no code with the service.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from unittest.mock import patch

import pytest

from blackjack.service.core.hosts import steps
from blackjack.service.promotions.tournaments import settlement
from blackjack.store.commit import Commit
from tests.archive.history import pages
from tests.archive.tournaments.past import NETS, START, archive_and_trim, findings, left_in_redis, take_turn
from tests.archive.tournaments.wallet import gains, wallet_of_entrants
from tests.archive.wallet_site import deliver
from tests.books.play import follow
from tests.games import lobby
from tests.games.test_simulation import nets_of
from tests.tournaments import cup
from tests.wallets.gems import GEMS

STEPS, STACK, ROUNDS = 350, 5000, 3
PLAYERS = [*NETS]
PRIZES = (
    [{"amount": 1000}, {"amount": 301}],
    [{"pool_basis_points": 6000}, {"pool_basis_points": 3333}, {"amount": 7}],
)


class Died(BaseException):
    """Nothing in the service catches this, as nothing would catch a kill."""


@dataclass
class Cup:
    """The judge's record of one tournament."""

    id: str
    buy_in: int
    prizes: list
    chips: dict = field(default_factory=dict)
    dealt: Counter = field(default_factory=Counter)
    disqualified: set = field(default_factory=set)
    open: dict = field(default_factory=dict)

    def ranks_and_prizes(self):
        pool = self.buy_in * len(self.chips)
        places = [each.get("amount") or pool * each["pool_basis_points"] // 10_000 for each in self.prizes]
        ranked = {each: self.chips[each] for each in self.dealt if each not in self.disqualified}
        results = dict.fromkeys(self.chips, (None, 0))
        for player, chips in ranked.items():
            ahead, level = sum(each > chips for each in ranked.values()), [*ranked.values()].count(chips)
            results[player] = ahead + 1, sum(places[ahead : ahead + level]) // level
        return results


class Season:
    def __init__(self, site, random, currency):
        self.site, self.operator, self.random = site, site.operator, random
        self.rules = lobby.create(site.operator, "vip", currency=currency).ok()["rules"]
        self.running, self.costs = [], {}
        self.gains, self.seen = Counter(dict.fromkeys(PLAYERS, 0)), Counter()

    def step(self):
        chance = self.random.random()
        if len(self.running) < 2:
            self.create()
        elif chance < 0.01:
            archive_and_trim(self.site)
            assert findings(self.site) == []
        elif chance < 0.045:
            self.end(self.running[0], cancel=self.seen["ended"] % 3 == 1)
        else:
            self.act(self.random.choice(self.running), self.random.choice(PLAYERS))

    def create(self):
        self.seen["created"] += 1
        made = Cup(
            f"cup-{self.seen['created']}", self.random.choice((0, 333, 500)), self.random.choice(PRIZES)
        )
        terms = {"id": made.id, "buy_in": made.buy_in, "prizes": made.prizes}
        cup.ask_for(self.operator, **terms, stack=STACK, rounds=ROUNDS).ok(201)
        self.running.append(made)

    def act(self, at, player):
        client, chance = self.operator.acting_for(player), self.random.random()
        if player not in at.chips:
            cup.join(client, at.id).ok(201)
            at.chips[player] = STACK
            self.gains[player] -= at.buy_in
        elif chance < 0.03:
            cup.disqualify(self.operator, player, at.id).ok()
            at.disqualified.add(player)
            self.read_ended(at, player)
        elif chance < 0.08:
            assert cup.join(client, at.id).ok(200)["entry"]["chips"] == at.chips[player]
        elif round := at.open.get(player):
            actions = round["you"]["actions"]
            if "insure" in actions:
                self.note(at, player, client.move(round, "insure", accept=False).ok())
            else:
                moves = [each for each in actions if each in ("hit", "stand", "double", "split")]
                self.note(at, player, client.act(round, self.random.choice(["stand", *moves])).ok())
        else:
            answer = client.post("rounds", tournament=at.id, amount=self.random.choice((100, 200)), deal=True)
            if player in at.disqualified or at.dealt[player] == ROUNDS:
                answer.refused("disqualified" if player in at.disqualified else "no_rounds_left")
            else:
                at.dealt[player] += 1
                self.note(at, player, answer.ok(201))

    def note(self, at, player, round):
        at.open[player] = round
        if round["ended_at"]:
            del at.open[player]
            at.chips[player] += nets_of(round, self.rules)[player] if round["status"] == "settled" else 0

    def read_ended(self, at, player):
        if round := at.open.get(player):
            ended = self.operator.get(f"rounds/{round['id']}").ok()
            assert ended["ended_at"]
            self.note(at, player, ended)

    def end(self, at, cancel):
        self.running.remove(at)
        self.seen.update({"ended": 1, "cancelled": cancel, "left open": len(at.open)})
        with patch.object(settlement, "take_turn"):
            self.operator.post(
                f"tournaments/{at.id}/cancel" if cancel else f"test/tournaments/{at.id}/end"
            ).ok()
        while not cup.read(self.operator, at.id)["finished_at"]:
            with suppress(Died), patch.object(Commit, "send", self.send_or_die()):
                take_turn(self.site, at.id)
        for player in [*at.open]:
            self.read_ended(at, player)
        due = dict.fromkeys(at.chips, (None, None)) if cancel else at.ranks_and_prizes()
        rows = cup.standings(
            self.operator, "player", "chips", "rank", "prize", id=at.id, unranked="true", limit=4
        )
        assert sorted(rows) == sorted((player, at.chips[player], *due[player]) for player in due)
        paid = {player: at.buy_in if cancel else prize for player, (_, prize) in due.items()}
        self.gains.update(paid)
        self.costs[at.id] = sum(paid.values()) - at.buy_in * len(at.chips)

    def send_or_die(self):
        send = Commit.send

        def dying(*args, **options):
            chance = self.random.random()
            was_sent = chance >= 0.1 and send(*args, **options)
            if chance < 0.2:
                self.seen["deaths"] += 1
                raise Died
            return was_sent

        return dying


@pytest.mark.parametrize(("seed", "currency"), [(1, "PLAY"), (2, GEMS)])
def test_every_buy_in_prize_and_refund_is_paid_once_to_the_unit(site, seed, currency):
    operator, cards = site.operator, Random(-seed)
    with (
        wallet_of_entrants(site) as wallet,
        patch.object(steps, "_draw_seed", lambda: cards.randbytes(32)),
        patch.object(settlement, "ENTRIES_A_PAGE", 2),
    ):
        season = Season(site, Random(seed), currency)
        for _ in range(STEPS):
            season.step()
        while season.running:
            season.end(season.running[0], cancel=False)
        deliver(site)
    archive_and_trim(site)

    if currency == GEMS:
        assert gains(wallet) == season.gains
    else:
        assert {each: operator.acting_for(each).balance() for each in PLAYERS} == {
            each: (START + gain, 0) for each, gain in season.gains.items()
        }
    assert {row["tournament"]: row["cost"] for row in pages(operator, "reports/tournaments")} == season.costs
    revenue = sum(row["house_net"] for row in operator.get("reports/revenue").ok()["data"])
    assert revenue == cup.house_net(follow(operator)) == -season.gains.total()
    assert (findings(site), left_in_redis(site)) == ([], [])
    assert all(season.seen[each] >= 2 for each in ("cancelled", "left open", "deaths")), season.seen

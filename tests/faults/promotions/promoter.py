"""An operator's live-ops team, and the players who take up its games, tournaments and free bets."""

import asyncio
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import count

from tests.faults.players import GAME, PLAYERS, TOKEN_HOLDER
from tests.faults.records import GameChange, Grant, Tournament

ENTRANTS = [player for player in PLAYERS if player != TOKEN_HOLDER]
BUY_INS = (500, 1000, 0)
PRIZES = (
    [{"pool_basis_points": 5000}, {"pool_basis_points": 3333}, {"amount": 301}],
    [{"amount": 20_001}, {"amount": 1000}, {"pool_basis_points": 777}, {"amount": 7}],
)
"""The house keeps part of the pool with the first list, and pays a shortfall with the second."""
STACK, ROUNDS, CHIP_BETS = 5000, 2, (500, 1000)
SHORTEST_SECONDS, LONGEST_SECONDS = 2, 30
FREE_BETS = 3


class Promoter:
    def __init__(self, crowd):
        self._crowd = crowd
        self._records = crowd.records
        self._random = crowd.random

    async def run(self):
        """Until the crowd stops playing. The last tournament is left to end by itself."""
        await asyncio.gather(self._change_the_game(), self._hold_tournaments(), self._grant_free_bets())

    async def _change_the_game(self):
        crowd = self._crowd
        operator, player = crowd.connect(), crowd.connect(ENTRANTS[-1])
        while crowd.playing:
            rules = {
                "max_bet": 100 * self._random.randint(20, 40),
                "dealer_hits_soft_17": self._random.random() < 0.5,
            }
            # This spares the run an analysis of the house edge at each change.
            body = {"rules": rules, "allow_player_edge": True}
            status, game = await crowd.order(operator, "PATCH", f"games/{GAME}", **body)
            assert status == 200, game
            change = GameChange(game["ruleset"], time.monotonic(), [])
            self._records.game_changes.append(change)
            for _ in range(3):
                if round := await crowd.play_round(player, game=GAME, amount=crowd.amount(), deal=True):
                    change.rounds.append(round["id"])

    async def _hold_tournaments(self):
        """One after another. They last longer on a machine that is too slow for most entrants to play."""
        operator, seconds = self._crowd.connect(), SHORTEST_SECONDS
        for number in count():
            if not self._crowd.playing:
                return
            played = await self._hold_tournament(operator, number, time.time() + seconds)
            seconds *= 0.8 if 2 * played > len(ENTRANTS) else 2
            seconds = min(max(seconds, SHORTEST_SECONDS), LONGEST_SECONDS)

    async def _hold_tournament(self, operator, number, ends_at):
        """Returns how many entrants got to play."""
        id, buy_in, prizes = f"cup-{number}", BUY_INS[number % len(BUY_INS)], PRIZES[number % len(PRIZES)]
        told = self._records.tournaments[id] = Tournament(buy_in, prizes)
        terms = {"game": GAME, "buy_in": buy_in, "stack": STACK, "rounds": ROUNDS, "prizes": prizes}
        status, answer = await operator.post("tournaments", id=id, name=id, ends_at=_time(ends_at), **terms)
        if status == 422 and time.time() >= ends_at:
            return 0
        assert status < 300, answer
        told.created_at = time.monotonic()

        idler, leaver, racer, cheat, *others = self._random.sample(ENTRANTS, len(ENTRANTS))
        played = await asyncio.gather(
            self._enter(id, idler, rounds=0),
            self._enter(id, leaver, rounds=1, finishes=False),
            # On two devices, which race to join and for the rounds that are left.
            *(self._enter(id, racer, rounds=ROUNDS + 1) for _ in range(2)),
            *(self._enter(id, player, self._random.randint(1, ROUNDS)) for player in (cheat, *others)),
        )
        if number % 2:
            told.disqualifying = cheat
            status, _ = await operator.post(f"tournaments/{id}/disqualify", player=cheat, reason="Cheated.")
            told.disqualified_at = time.monotonic() if status == 200 else None
        if number % 5 == 1:
            told.is_cancelling = True
            status, _ = await operator.post(f"tournaments/{id}/cancel")
            told.cancelled_at = time.monotonic() if status == 200 else None
        # Of any two who played, at least one is not disqualified.
        self._records.tournaments_with_ranks += sum(played) > 1 and not told.is_cancelling
        while self._crowd.playing and time.time() < ends_at and not told.cancelled_at:
            await asyncio.sleep(0.05)
        return sum(played)

    async def _enter(self, id, name, rounds, finishes=True):
        """Whether they played."""
        crowd, has_played = self._crowd, False
        with closing(crowd.connect(name)) as player:
            status, answer = await player.post(f"tournaments/{id}/join")
            if status >= 300:
                assert status in (404, 409), answer
                return False
            self._records.tournaments[id].joins[answer["entry"]["id"]] = time.monotonic()
            for _ in range(rounds):
                bet = {"amount": self._random.choice(CHIP_BETS), "deal": True}
                if "id" in (round := await crowd.open_round(player, tournament=id, **bet)):
                    has_played = True
                    if finishes:
                        await crowd.finish_solo(player, round)
        return has_played

    async def _grant_free_bets(self):
        crowd = self._crowd
        operator = crowd.connect()
        for number in count():
            if not crowd.playing:
                return
            name, reference = self._random.choice(ENTRANTS), f"gift-{number}"
            grant = self._records.grants[reference] = Grant(name, crowd.amount(), FREE_BETS)
            terms = {"game": GAME, "amount": grant.amount, "count": grant.count}
            path, expires_at = f"players/{name}/free-bets", _time(time.time() + 86_400)
            status, answer = await crowd.order(
                operator, "POST", path, reference=reference, expires_at=expires_at, **terms
            )
            assert status < 300, answer
            grant.granted_at = time.monotonic()
            # Two devices try for more bets than there are, and every other grant is revoked meanwhile.
            playing = asyncio.gather(*(self._use_free_bets(name, reference) for _ in range(2)))
            if number % 2:
                with suppress(TimeoutError):
                    await asyncio.wait_for(asyncio.shield(playing), self._random.uniform(0, 0.5))
            else:
                await playing
            status, _ = await crowd.order(operator, "DELETE", f"{path}/{reference}")
            grant.revoked_at = time.monotonic() if status == 200 else None
            await playing

    async def _use_free_bets(self, name, reference):
        with closing(self._crowd.connect(name)) as player:
            for _ in range(FREE_BETS):
                await self._crowd.play_round(player, free_bet=reference, deal=True)


def _time(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")

"""One operator's customers: solo players, tables and a shop, who share their wallets."""

import asyncio
import random
import time
from contextlib import closing
from itertools import count
from typing import NamedTuple

from tests.faults.connection import Connection, Network
from tests.faults.records import Limit, Records, Transfer


class Table(NamedTuple):
    bank: str
    ruleset: str | None
    """None for a table of the game, whose rules keep changing."""
    people: tuple
    bots: tuple = ()


LASTING_SHOE = {"decks": 2, "cut_card": 60}
PLAYERS = ("ann", "bob", "cat", "dan", "eve", "fay", "gus", "hal", "ida", "jon", "kim", "lee", "max")
SOLO_GAMES = dict.fromkeys(PLAYERS[:6], "classic") | dict.fromkeys(PLAYERS[6:12], "lasting")
TOKEN_HOLDER = PLAYERS[12]
BOTS = ("bot-1", "bot-2", "bot-3")
TABLES = (
    Table("house", "lasting", PLAYERS[:3]),
    Table("players", "friends", PLAYERS[2:5]),
    Table("house", "lasting", PLAYERS[5:6], BOTS[:2]),
    Table("players", "classic", PLAYERS[6:7], BOTS[1:]),
    Table("house", None, PLAYERS[7:9]),
)
GAME = "main"
BOT_BET = 500
BANK_LIMIT = 10**6
LOSS_LIMIT = 4000
REQUESTS_A_MINUTE = 60
OPENING_BALANCE = 10**8
TURN_SECONDS = 2
SEAT_TROUBLE = ("not_seated", "not_enough_players")


class Crowd:
    currency = "PLAY"

    def __init__(self, network, book, secret, seed):
        self.book = book
        self.records = Records()
        self.playing = True
        self.listeners = self.loop = None
        self._network = network
        self._secret = secret
        self.random = random.Random(seed)
        self._numbers = count(1)
        self._connections = []
        self._tables = {}
        self._orders = []
        self._token = self._app = None

    def connect(self, player=None, network=None, token=None):
        self._connections.append(Connection(network or self._network, token or self._secret, player))
        return self._connections[-1]

    def hang_up(self):
        for connection in self._connections:
            connection.close()

    async def arrive(self):
        self.loop = asyncio.get_running_loop()
        operator = self.connect()
        await self._fund(operator)
        self._app = self.connect(TOKEN_HOLDER, token=await self._new_token(operator))
        game = {"id": GAME, "name": "Blackjack", "ruleset": "classic", "currency": self.currency}
        status, made = await operator.post("games", **game, allow_player_edge=True)
        assert status < 300, made
        status, ruleset = await operator.post("rulesets", id="lasting", rules=LASTING_SHOE)
        assert status < 300, ruleset
        for table in TABLES:
            terms = {"bank": table.bank, "ruleset": table.ruleset, "currency": self.currency}
            terms = terms if table.ruleset else {"game": GAME}
            times = {"bet_seconds": TURN_SECONDS, "turn_seconds": TURN_SECONDS}
            status, made = await operator.post("tables", **terms, **times)
            assert status == 201, made
            self._tables[made["id"]] = table

    async def play(self):
        """Until `playing` is false. Rounds at tables are then left as they are, for the sweeper."""
        await asyncio.gather(
            self._run_shop(),
            self._play_up_to_loss_limits(),
            self._play_by_token(),
            *(self._play_solo(self.connect(player), ruleset) for player, ruleset in SOLO_GAMES.items()),
            *(self._play_at_table(id, table) for id, table in self._tables.items()),
        )

    async def resume(self):
        """Finishes the solo rounds that are open, as an app does when it starts."""
        for player in (*PLAYERS, *self.records.limits):
            with closing(self.connect(player)) as connection:
                await self._resume(connection)

    async def recover(self, since):
        """The manual's steps after a rebuild, while all other clients are shut out."""
        with closing(self.connect(network=Network(self._network.port))) as operator:
            await self._rotate_secrets(operator)
            for acknowledged_at, request in self._orders:
                if acknowledged_at > since:
                    status, answer = await operator.send(*request)
                    assert status < 300, (request, answer)
                    self.records.repeated += status == 201
            self._app.sign_in(await self._new_token(operator))

    async def order(self, operator, method, path, /, **body):
        """Sends a request that the operator keeps in its own records, to repeat it if Redis is lost."""
        status, answer = await operator.send(method, path, body)
        if status < 300:
            self._orders.append((time.monotonic(), (method, path, body)))
        return status, answer

    async def play_round(self, player, **body):
        """The round as it was opened, or None if it was refused."""
        if "id" in (round := await self.open_round(player, **body)):
            await self.finish_solo(player, round)
            return round
        if round["code"] == "too_many_open_rounds":
            await self._resume(player)
        return None

    async def flood_by_token(self):
        """On a slow machine, one app that plays is not fast enough to meet the rate limit."""

        async def ask():
            with closing(self.connect(TOKEN_HOLDER, token=self._token)) as app:
                while not self._network.seen[429]:
                    await app.read("me")

        await asyncio.gather(*(ask() for _ in range(REQUESTS_A_MINUTE)))

    async def _rotate_secrets(self, operator):
        await self.listeners.rotate(operator)

    async def _new_token(self, operator):
        terms = {"expires_in": 86_400, "rulesets": ["classic"], "currencies": [self.currency]}
        status, answer = await operator.post(f"players/{TOKEN_HOLDER}/tokens", **terms)
        assert status < 300, answer
        self._token = answer["token"]
        return self._token

    async def _fund(self, operator):
        for player in PLAYERS + BOTS:
            await self._transfer(operator, player, OPENING_BALANCE)

    async def _run_shop(self):
        operator = self.connect()
        while self.playing:
            change = self.random.choice((-1, 1)) * self.random.randint(1, 5000)
            await self._transfer(operator, self.random.choice(PLAYERS + BOTS), change)
            await asyncio.sleep(0.1)

    async def _transfer(self, operator, player, change):
        reference = f"order-{next(self._numbers)}"
        self.records.transfers[reference] = Transfer(player, change)
        direction = "in" if change > 0 else "out"
        body = {"reference": reference, "player": player, "direction": direction, "amount": abs(change)}
        status, _ = await self.order(operator, "POST", "transfers", **body)
        if status < 300:
            self.records.transfers[reference] = Transfer(player, change, time.monotonic())

    async def _play_up_to_loss_limits(self):
        """One newcomer after another, since a limit that is reached holds for the day."""
        operator = self.connect()
        while self.playing:
            player = f"careful-{next(self._numbers)}"
            await self._transfer(operator, player, OPENING_BALANCE)
            limit = {"currency": self.currency, "loss_per_day": LOSS_LIMIT}
            status, answer = await self.order(operator, "POST", f"players/{player}/limits", **limit)
            assert status == 200, answer
            self.records.limits[player] = Limit(LOSS_LIMIT, time.monotonic())
            # On two devices, so that stakes race for what remains.
            await asyncio.gather(self._chase_losses(player), self._chase_losses(player))

    async def _chase_losses(self, name):
        """It gives up in the end, since a failover may have lost the limit or the deposit."""
        with closing(self.connect(name)) as player:
            amount = self.amount()
            for _ in range(50):
                round = await self.open_round(player, currency=self.currency, amount=amount, deal=True)
                amount = self.amount()
                if "id" in round:
                    await self.finish_solo(player, round)
                elif round["code"] == "loss_limit":
                    self.records.reached_limits.add(name)
                    amount = min(amount, round["remaining"] // 100 * 100)
                if not (amount and self.playing):
                    return

    async def _play_by_token(self):
        """Faster than a tight rate limit allows, so that a short run sends moves again after a 429."""
        backend = self.connect(TOKEN_HOLDER)
        while self.playing:
            # Only a key may give a round the metadata that names its order.
            if "id" in (round := await self.open_round(backend, currency=self.currency)):
                await self.finish_solo(self._app, round)
            else:
                await self._resume(backend)

    async def _play_solo(self, player, ruleset):
        while self.playing:
            at_once = {"amount": self.amount(), "deal": True} if self.random.random() < 0.9 else {}
            await self.play_round(player, ruleset=ruleset, currency=self.currency, **at_once)

    async def _resume(self, player):
        for round in (await player.read("rounds?status=open"))["data"]:
            if round["table"] is None and round["tournament"] is None:
                await self.finish_solo(player, round)

    async def finish_solo(self, player, round):
        while round and not round["ended_at"]:
            round = await self._decide(player, round)

    async def _play_at_table(self, id, table):
        operator, seats = self.connect(), {name: self.connect(name) for name in table.people}
        while self.playing:
            # Each time, since a bot leaves with the last person, or when its wallet refuses it.
            for bot in table.bots:
                # Where players bank, a live bot may bet only the minimum.
                amount = BOT_BET if table.bank == "house" else None
                await operator.post(f"tables/{id}/bots", player=bot, amount=amount, bank_limit=BANK_LIMIT)
            opener = seats[self.random.choice(table.people)]
            round = await self.open_round(opener, table=id)
            if round.get("code") in SEAT_TROUBLE:
                for seat in seats.values():
                    await seat.post(f"tables/{id}/join", bank_limit=BANK_LIMIT)
            round = round if "id" in round else round.get("round")
            while self.playing and round and not round["ended_at"]:
                round = await self._take_turns(seats, round)

    async def _take_turns(self, seats, round):
        """All who are waited for move at once, so their commits collide. Now and then one walks off."""
        waiting = [seats[each["player"]] for each in round["waiting_on"] if each["player"] in seats]
        luck = self.random.random()
        if luck < 0.002:
            await asyncio.sleep(TURN_SECONDS * 1.2)
        elif luck < 0.01 and waiting:
            await waiting[0].post(f"tables/{round['table']}/leave", when="now")
        elif waiting:
            views = await asyncio.gather(*(self._decide(seat, round) for seat in waiting))
            return max(views, key=lambda view: view["version"]) if all(views) else None
        else:
            await asyncio.sleep(0.25)
        return await self._look(next(iter(seats.values())), round)

    async def _decide(self, player, round):
        if round["status"] == "betting":
            if any(hand["player"] == player.player for hand in round["hands"]):
                return await self._move(player, round, "deal", client_seed=f"s{next(self._numbers)}")
            takes_pair = round["ruleset"] == "friends" and self.random.random() < 0.3
            pair = [{"type": "pair", "amount": 100}] if takes_pair else []
            return await self._move(player, round, "bet", amount=self.amount(), side_bets=pair)
        if round["status"] == "insurance":
            return await self._move(player, round, "insure", accept=self.random.random() < 0.5)
        you = round["you"] or {}
        offered = you["actions"] if you.get("player") == player.player else ["hit"]
        action = "split" if "split" in offered else self.random.choice([*offered, "stand", "stand"])
        self.records.acts_sent[round["id"]] += 1
        # No `turn` is sent, so that only the key stands between a resent move and a second card.
        return await self._move(player, round, "act", action=action)

    async def open_round(self, player, **body):
        """The round, or the refusal."""
        order = str(next(self._numbers))
        status, answer = await player.post("rounds", metadata={"order": order}, **body)
        if player.rebuilds_met:
            self.records.orders_cut_off[order] = player.rebuilds_met
        if status < 300:
            self.records.note_answer(answer, "open")
        # Redis may have lost a tournament or a grant, and the judge decides whether that is allowed.
        is_lost = status == 404 and ("tournament" in body or "free_bet" in body)
        assert status in (200, 201, 409) or is_lost, answer
        return answer

    async def _move(self, player, round, verb, /, **body):
        """The round as it then stands, or None if the service no longer knows it."""
        status, answer = await player.post(f"rounds/{round['id']}/{verb}", **body)
        if player.rebuilds_met and verb == "act":
            self.records.acts_cut_off[round["id"]] += 1
        if status >= 300:
            assert status in (404, 409), answer
            return await self._look(player, round)
        self.records.note_answer(answer, verb)
        return answer

    async def _look(self, player, round):
        status, answer = await player.get(f"rounds/{round['id']}")
        if status != 200:
            return None
        self.records.note_sight(answer)
        return answer

    def amount(self):
        return 100 * self.random.randint(1, 20)

"""A day of simulated play, and a quieter one a week before it for the console to compare with."""

import random
import time
from contextlib import closing
from unittest.mock import patch

import pytest

from blackjack.app import create_app
from blackjack.service.core.hosts import solo
from blackjack.settings import Settings
from tests.archive.site import in_process
from tests.archive.studio import PATIENT
from tests.clients.browser.conftest import table_of
from tests.support.calendar import set_clock

PLAYERS = ("ann", "bob", "cleo", "dan", "esi", "farid")
GOLD_EACH = 500_000
HOUR_MS = 3_600_000
WEEK_HOURS = 7 * 24


def play_a_day(studio, secret):
    """Each of `PLAYERS` is given GOLD, and plays solo in it and in PLAY. Three then share "Friday night".

    The past is played through an app in this process, since only there can the clock be set.
    """
    app = create_app(Settings(redis_url=studio.setup.url, log_requests=False, **PATIENT), chores=False)
    operator, chance, now = in_process(app, secret), random.Random(21), int(time.time() * 1000)

    def hours_ago(hours):
        return set_clock(pytest.MonkeyPatch(), now - hours * HOUR_MS)

    def play(player):
        bet = {"amount": chance.choice((100, 500, 2500)), "currency": chance.choice(("GOLD", "GOLD", "PLAY"))}
        player = operator.acting_for(player)
        player.play_out(player.post("rounds", deal=True, **bet).ok())

    # A round of last week is overdue by the server's clock, so its sweeper must not hear of the deadline.
    no_deadlines = patch.object(solo, "schedule_solo_round", lambda *_: None)
    with closing(app.extensions["blackjack"].runtime.redis), no_deadlines:
        with hours_ago(WEEK_HOURS + 24):
            for player in PLAYERS:
                operator.transfer(player, "in", GOLD_EACH, currency="GOLD").ok()
        for start, most_players in ((WEEK_HOURS, 3), (0, len(PLAYERS))):
            for hours in range(start + 23, start - 1, -1):
                with hours_ago(hours):
                    for player in chance.sample(PLAYERS, chance.randint(1, most_players)):
                        play(player)
        table = table_of(operator, *PLAYERS[:3], name="Friday night", ruleset="classic", bank="house")
        for player in PLAYERS[:3]:
            round = operator.acting_for(player).post("rounds", table=table, amount=500, deal=True).ok()
        if round["status"] != "settled":
            operator.post(f"rounds/{round['id']}/finish").ok()

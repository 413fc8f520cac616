"""Works out odds, hints and bots' charts in child processes, because they would stall a gevent worker.

A child must not keep a cache between questions if the cache's key depends on a player's cards. The time that
a later answer takes would reveal those cards.
"""

from collections.abc import Hashable
from typing import Any

from blackjack.engine.rules import Rules
from blackjack.odds.cache_keys import analysis_key, hint_key
from blackjack.odds.situation import BankerSituation, Situation
from blackjack.service.play.odds_processes.charts import Charts
from blackjack.service.play.odds_processes.process import OddsProcess

HIDDEN_HINT_SLOT_SECONDS = 0.1
"""Hints on a hidden card take a multiple of this time, so that their timing reveals nothing.

It is longer than nearly any hint takes, though a pair takes several times as long as another hand.
"""


class OddsProcesses:
    """A worker's odds processes.

    Hints have their own, so that a player on the clock never waits for a rule set's odds.
    """

    def __init__(self) -> None:
        self.charts = Charts()
        self._odds = OddsProcess(most_waiting=16, most_remembered=64)
        self._hints = OddsProcess(most_waiting=256, most_remembered=4096)
        self._hidden_hints = OddsProcess(
            most_waiting=256, most_remembered=1024, slot_seconds=HIDDEN_HINT_SLOT_SECONDS
        )

    def odds(self, rules: Rules) -> dict[str, Any]:
        return self._odds.answer(analysis_key(rules), (rules, None))

    def hint(
        self, rules: Rules, situation: Situation | BankerSituation, seen_only_by: Hashable = None
    ) -> dict[str, float]:
        """Works out a hint.

        If the situation has a hidden card, `seen_only_by` names who sees it, and in which round. Such hints
        are cached and timed separately: a quick answer would reveal that someone had asked the same question,
        and a wait would reveal how hard another player's question was.
        """
        key, question = hint_key(rules, situation), (rules, situation)
        if seen_only_by is None:
            return self._hints.answer(key, question)
        return self._hidden_hints.answer((seen_only_by, key), question)

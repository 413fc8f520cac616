"""Cache keys for analyses and hints. Two keys are equal only if the results are."""

from collections.abc import Hashable

import msgspec

from blackjack.engine.rules import Rules
from blackjack.odds.situation import BankerSituation, Situation

# These options are left out of a key. Any other counts, so a new option cannot share a wrong result.
_NO_EFFECT_ON_ODDS = frozenset(
    {
        "banker_decides",
        "bet_step",
        "chips",
        "double_for_less",
        "hide_first_card",
        "insurance_pays",
        "max_bet",
        "max_boxes",
        "max_side_bet",
        "min_bet",
        "rake",
        "units_per_chip",
    }
)
# A hint gets the discards and the effect of rounding from its situation, so it needs neither option.
_NO_EFFECT_ON_HINTS = _NO_EFFECT_ON_ODDS | {"blackjack_pays", "cut_card", "rounding", "side_bets"}


def analysis_key(rules: Rules) -> Hashable:
    return _options_except(rules, _NO_EFFECT_ON_ODDS)


def hint_key(rules: Rules, situation: Situation | BankerSituation) -> Hashable:
    return _options_except(rules, _NO_EFFECT_ON_HINTS), situation


def _options_except(rules: Rules, ignored: frozenset[str]) -> bytes:
    options = {name: value for name, value in msgspec.structs.asdict(rules).items() if name not in ignored}
    return msgspec.json.encode(options, order="sorted")

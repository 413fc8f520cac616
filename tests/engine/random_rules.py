"""Rule sets and tables drawn at random from all that can be created."""

from msgspec.structs import replace

from blackjack.engine.rule_checks import rule_flaws
from blackjack.engine.rules import Rules
from blackjack.engine.table.state import TableSettings
from tests.engine.notation import USUAL_PAYS

SWITCHES = (
    "dealer_hits_soft_17",
    "dealer_peeks",
    "double_after_hit",
    "double_after_split",
    "resplit_aces",
    "hit_split_aces",
    "double_split_aces",
    "hide_first_card",
    "banker_decides",
    "original_bets_only",
    "double_for_less",
)
CHOICES = {
    **dict.fromkeys(SWITCHES, (False, True)),
    "decks": (1, 1, 2, 3, 6, 8),
    "blackjack_pays": ((3, 2), (3, 2), (6, 5), (1, 1), (7, 3), (10, 1)),
    "insurance_pays": (None, (2, 1), (2, 1), (3, 2), (10, 1)),
    "double_on": ("any", "any", "9-11", "10-11", "none"),
    "split_by": ("value", "rank"),
    "max_split_hands": (1, 2, 3, 4),
    "surrender": ("none", "late", "early", "early_no_ace"),
    "max_boxes": (1, 2, 3),
    "charlie": (None, None, 5, 5, 6, 7),
    "rounding": ("none", "down"),
    "cut_card": (None, None, 1, 26, 26, 78, 234),
}
RAKES = (None, None, {"basis_points": 333, "cap": 60}, {"basis_points": 1000, "cap": None})


def random_rules(random):
    while True:
        step = random.choice((1, 2, 5, 10, 60, 100))
        rules = Rules(
            **{option: random.choice(values) for option, values in CHOICES.items()},
            side_bets={type: _pay_table(random, type) for type in USUAL_PAYS if random.random() < 0.5},
            bet_step=step,
            min_bet=step * random.randint(1, 3),
            max_bet=random.randint(10 * step, 50 * step),
            max_side_bet=random.randint(step, 5 * step),
        )
        if not rule_flaws(rules):
            # The largest bet is random already, so it can choose the rake too.
            return replace(rules, rake=RAKES[rules.max_bet % len(RAKES)])


def random_settings(random, bank):
    on_timeout = random.choice(("stand", "stand", "quit"))
    return TableSettings(bank=bank, seats=random.choice((2, 3, 4, 5, 6, 7, 7)), on_timeout=on_timeout)


def _pay_table(random, type):
    lines = random.sample(list(USUAL_PAYS[type]), random.randint(1, len(USUAL_PAYS[type])))
    return {line: random.randint(1, 40) for line in lines}

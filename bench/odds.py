"""Times the exact analysis and hints: `python bench/odds.py`."""

from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter, process_time

from blackjack.engine.rules import CLASSIC, FRIENDS, Rules
from blackjack.odds.analysis import analyse
from blackjack.odds.hints import hint
from blackjack.odds.situation import BankerSituation, Rival, Situation

REPEATS = 9

FOUR_HANDS = Rules(max_split_hands=4)
EVERYTHING = Rules(
    decks=8,
    dealer_hits_soft_17=True,
    double_after_hit=True,
    max_split_hands=4,
    resplit_aces=True,
    hit_split_aces=True,
    double_split_aces=True,
    surrender="late",
    side_bets={
        "pair": {"pair": 11},
        "perfect_pairs": {"perfect": 25, "colored": 12, "mixed": 6},
        "twenty_one_plus_three": {"straight_flush": 40, "three_of_a_kind": 30, "straight": 10, "flush": 5},
    },
)
UNPAIRED = ("hit", "stand", "double")
PAIRED = (*UNPAIRED, "split")
RIVALS = tuple(Rival(shown, 100, has_hidden_card=True) for shown in ("T", "9", "45", "7"))

CASES: dict[str, Callable[[], object]] = {
    "odds: classic": partial(analyse, CLASSIC),
    "odds: friends": partial(analyse, FRIENDS),
    "odds: four split hands": partial(analyse, FOUR_HANDS),
    "odds: every costly option": partial(analyse, EVERYTHING),
    "hint: 16 against a ten": partial(hint, CLASSIC, Situation("6T", "T", UNPAIRED)),
    "hint: A,2 against a 5": partial(hint, CLASSIC, Situation("2A", "5", UNPAIRED)),
    "hint: 8,8 against a ten": partial(hint, CLASSIC, Situation("88", "T", PAIRED)),
    "hint: A,A against a 2, every costly option": partial(hint, EVERYTHING, Situation("AA", "2", PAIRED)),
    "hint: a banker's 12 against four hands": partial(hint, FRIENDS, BankerSituation("2T", RIVALS)),
}


def milliseconds(run: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and on all processors together."""
    clock, processor = perf_counter(), process_time()
    run()
    return 1000 * (perf_counter() - clock), 1000 * (process_time() - processor)


def main() -> None:
    print(f"{'milliseconds':44}{'first':>8}{'median':>8}{'CPU':>8}")
    for name, run in CASES.items():
        first, _ = milliseconds(run)
        clock, processor = zip(*(milliseconds(run) for _ in range(REPEATS)), strict=True)
        print(f"{name:44}{first:8.1f}{median(clock):8.1f}{median(processor):8.1f}")


if __name__ == "__main__":
    main()

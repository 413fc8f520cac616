"""A rule set: every option of the game, as data."""

from typing import Literal, TypeAlias, TypedDict

from msgspec import Struct, field

Ratio: TypeAlias = tuple[int, int]
PayTable: TypeAlias = dict[str, int]
BASIS_POINTS = 10_000


class Rake(TypedDict):
    """The house's share of each player's net win in a round that a player banks."""

    basis_points: int
    cap: int | None


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every option of a rule set.

    The defaults are the rules of `classic`. Rule sets are stored by option name, so a new option's default
    must be how the game played without it.
    """

    decks: int = 6
    blackjack_pays: Ratio = (3, 2)
    insurance_pays: Ratio | None = (2, 1)
    dealer_hits_soft_17: bool = False
    dealer_peeks: bool = True
    double_on: Literal["any", "9-11", "10-11", "none"] = "any"
    double_after_hit: bool = False
    double_after_split: bool = True
    split_by: Literal["value", "rank"] = "value"
    max_split_hands: int = 2
    resplit_aces: bool = False
    hit_split_aces: bool = False
    double_split_aces: bool = False
    surrender: Literal["none", "late", "early", "early_no_ace"] = "none"
    max_boxes: int = 3
    hide_first_card: bool = False
    banker_decides: bool = False
    side_bets: dict[str, PayTable] = field(default_factory=dict)
    min_bet: int = 100
    max_bet: int = 100_000
    bet_step: int = 100
    max_side_bet: int = 10_000
    chips: tuple[int, ...] = (100, 500, 1000, 2500, 10_000)
    units_per_chip: int = 100
    charlie: int | None = None
    original_bets_only: bool = False
    double_for_less: bool = False
    rounding: Literal["none", "down"] = "none"
    cut_card: int | None = None
    rake: Rake | None = None

    @property
    def offers_even_money(self) -> bool:
        """Whether even money is offered. Insuring a blackjack is a sure win of one bet only at these odds."""
        (won, staked), insurance = self.blackjack_pays, self.insurance_pays
        return 2 * won == 3 * staked and insurance is not None and insurance[0] == 2 * insurance[1]

    def differences_from(self, other: "Rules") -> list[str]:
        """The names of the options that the two set differently."""
        return [name for name in self.__struct_fields__ if getattr(self, name) != getattr(other, name)]

    def doubles_on(self, total: int) -> bool:
        """Whether a hand with this total may double.

        A soft hand's best total is at least 12, so the restricted ranges leave soft hands out.
        """
        return total in _DOUBLING_TOTALS[self.double_on]

    def rake_on(self, net: int) -> int:
        """What the house takes from a player's net result, where players bank."""
        if self.rake is None or net <= 0:
            return 0
        share, cap = net * self.rake["basis_points"] // BASIS_POINTS, self.rake["cap"]
        return share if cap is None else min(share, cap)

    def dealer_draws(self, total: int, hard_total: int) -> bool:
        """Whether a dealer who follows the fixed rule takes another card."""
        return total < 17 or (total == 17 and hard_total == 7 and self.dealer_hits_soft_17)


_DOUBLING_TOTALS = {"any": range(21), "9-11": range(9, 12), "10-11": range(10, 12), "none": range(0)}

CLASSIC = Rules()
FRIENDS = Rules(
    decks=4,
    double_after_split=False,
    split_by="rank",
    hit_split_aces=True,
    max_boxes=1,
    hide_first_card=True,
    banker_decides=True,
    side_bets={"pair": {"pair": 11}},
)
BUILT_IN = {"classic": CLASSIC, "friends": FRIENDS}


def at_ratio(amount: int, ratio: Ratio) -> int:
    """An amount multiplied by a ratio, rounded down.

    A rule set whose payouts would need rounding is refused unless it sets `rounding`.
    """
    return amount * ratio[0] // ratio[1]

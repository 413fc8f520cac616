"""Schemas of rule sets. `RuleOptions` is the one place outside the engine that lists the options."""

from typing import Any

import msgspec
from marshmallow import ValidationError, fields

from blackjack.engine.bets.side_bets import SIDE_BET_TYPES
from blackjack.engine.rules import BASIS_POINTS, Ratio
from blackjack.engine.shoe.lasting_shoe import deepest_cut
from blackjack.web.schemas.base import Input, Output, Query
from blackjack.web.schemas.fields import Choice, Flag, Name, Several, Text, Whole
from blackjack.web.schemas.names import RULESET_ID
from blackjack.web.schemas.paging import Page
from blackjack.web.schemas.play.moves import MOST_BOXES
from blackjack.web.schemas.shown import flag, many, one, text

LARGEST_BET = 10**12
LARGEST_MULTIPLE = 10_000
LARGEST_TERM = 1000
BEST_RATIO = 10
MOST_DECKS = 8


class Payout(Several):
    def __init__(self, description: str) -> None:
        super().__init__(Whole(1, LARGEST_TERM), 2, 2, description)

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> Any:
        if not isinstance(value, list) or len(value) != 2:
            raise ValidationError("Give a ratio as two whole numbers, such as [3, 2] for 3 to 2.")
        won, staked = super()._deserialize(value, attr, data, **kwargs)
        if not staked <= won <= BEST_RATIO * staked:
            raise ValidationError(f"Give a ratio from [1, 1] to [{BEST_RATIO}, 1], with the winnings first.")
        ratio: Ratio = (won, staked)
        return ratio


class Chips(Several):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> Any:
        chips = super()._deserialize(value, attr, data, **kwargs)
        if len(set(chips)) < len(chips):
            raise ValidationError("Give each denomination once.")
        return tuple(chips)


class PayTable(Input):
    def check(self, given: dict[str, Any]) -> None:
        if not given:
            raise ValidationError(f"Give a multiple for at least one of: {', '.join(self.fields)}.")


def _pay_table(type: str) -> fields.Nested:
    words, lines = SIDE_BET_TYPES[type]
    multiples = {name: Whole(1, LARGEST_MULTIPLE, f"To 1, for {line.words}.") for name, line in lines.items()}
    schema = PayTable.from_dict({**multiples}, name=type.title().replace("_", "") + "PayTable")
    return fields.Nested(schema, metadata={"description": f"{words}. Only the best line listed pays."})


PayTables = Input.from_dict({type: _pay_table(type) for type in SIDE_BET_TYPES}, name="PayTables")


class Rake(Input):
    """Where players bank, the house's share of each player's net win in a round, the banker's too."""

    keeps_null = ("cap",)

    basis_points = Whole(1, BASIS_POINTS, "500 is 5%. The rake is rounded down.", required=True)
    cap = Whole(1, LARGEST_BET, "The most that a player pays in a round, or null.", load_default=None)


class RuleOptions(Input):
    """The options that differ from the base.

    Null turns off `insurance_pays`, `charlie`, `cut_card` or `rake`. For other options it changes nothing.
    """

    keeps_null = ("insurance_pays", "charlie", "cut_card", "rake")

    decks = Whole(1, MOST_DECKS)
    blackjack_pays = Payout("A ratio from `[1, 1]` to `[10, 1]`. `[3, 2]` is 3 to 2.")
    insurance_pays = Payout("A ratio, or null for no insurance.")
    dealer_hits_soft_17 = Flag("Whether the dealer draws to a 17 that counts an ace as 11.")
    dealer_peeks = Flag("Without the peek, a dealer blackjack takes doubles and splits too.")
    double_on = Choice(["any", "9-11", "10-11", "none"], "The ranges are of hard totals.")
    double_after_hit = Flag("Whether a hand of more than two cards may double.")
    double_after_split = Flag("Whether a split hand may double.")
    split_by = Choice(["value", "rank"], "By `value`, a king and a ten may split.")
    max_split_hands = Whole(1, 4, "For each box. 1 allows no split.")
    resplit_aces = Flag("Whether split aces may split again.")
    hit_split_aces = Flag("Otherwise each takes one card and stands.")
    double_split_aces = Flag("Needs `hit_split_aces` and `double_after_split`.")
    surrender = Choice(
        ["none", "late", "early", "early_no_ace"],
        "`late` saves nothing from a dealer blackjack. The early kinds do, and need `dealer_peeks: false`. "
        "`early_no_ace` is not offered against an ace.",
    )
    max_boxes = Whole(1, MOST_BOXES, "For each player.")
    hide_first_card = Flag("Whether only its owner sees a hand's first card.")
    banker_decides = Flag(
        "Whether a player who banks plays the dealer's hand freely. They get no turn if they have 21, "
        "or if no hand is left to beat."
    )
    side_bets = fields.Nested(PayTables, metadata={"description": "Replaces the base's side bets whole."})
    min_bet = Whole(1, LARGEST_BET, "In units, for each box.")
    max_bet = Whole(1, LARGEST_BET, "In units, for each box.")
    bet_step = Whole(1, LARGEST_BET, "Every bet is a multiple of it. It is also the least side bet.")
    max_side_bet = Whole(0, LARGEST_BET, "In units.")
    chips = Chips(Whole(1, LARGEST_BET), 1, 20, "Denominations for a frontend to draw, in units.")
    units_per_chip = Whole(1, LARGEST_BET, "For display only.")
    charlie = Whole(5, 7, "So many cards without busting beat all but a dealer blackjack. Null for none.")
    original_bets_only = Flag(
        "A dealer blackjack takes only a box's first bet, so a hand that lost or bust can have something "
        "`returned`. Needs `dealer_peeks: false`."
    )
    double_for_less = Flag("Whether `double` takes an `amount`, from one unit to the bet.")
    rounding = Choice(
        ["none", "down"],
        "With `none`, rules that would need a fraction of a unit are refused. With `down`, payouts, "
        "surrender refunds and insurance premiums are rounded down for each box. A bet of 1 then cannot "
        "be insured.",
    )
    cut_card = Whole(
        1,
        deepest_cut(MOST_DECKS),
        "The shoe lasts until so many cards have been dealt from it. It must leave a quarter of the shoe, "
        "and 26 cards. Null for a fresh shoe every round.",
    )
    rake = fields.Nested(Rake, metadata={"description": "Null for none. It never applies against the house."})


class Rules(Output, RuleOptions):
    """Every option."""

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required, field_obj.allow_none = True, field_name in self.keeps_null


class OptionsAsJson(Text):
    """`RuleOptions` in a query string."""

    def __init__(self, longest: int, description: str) -> None:
        super().__init__(longest, description)
        # The pattern allows only ASCII. No option needs more, and escaped characters could make the URL too
        # long.
        self.metadata = {**self.metadata, "pattern": r"^[\t\n\r -~]*$"}

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        try:
            # A form encoder writes a space as a plus, and no option holds either.
            options = msgspec.json.decode(super()._deserialize(value).replace("+", " "))
        except (msgspec.DecodeError, RecursionError):
            raise ValidationError('Give a JSON object of options, such as {"decks":2}.') from None
        return RuleOptions().load(options)


class OddsQuery(Query):
    rules = OptionsAsJson(
        2000, 'Options to override, as a JSON object such as `{"decks":2}`. Only the operator may send it.'
    )


class CreateRulesetRequest(Input):
    id = Name(RULESET_ID, "Your own name for it.", required=True)
    base = Name(RULESET_ID, "The rule set to start from. `classic` by default.")
    rules = fields.Nested(RuleOptions)


class ArchiveRequest(Input):
    archived = Flag("True by default. False brings the rule set back.")


class Ruleset(Output):
    id = text()
    rules = one(Rules)
    dealer_rule = text("The line that a casino prints on the felt.")
    archived = flag("Whether it takes no new rounds.")
    text = text("These very rules, explained to a player. A blank line separates paragraphs.")


class RulesetList(Page):
    data = many(Ruleset, "Your own, newest first, and then the built-in ones.")

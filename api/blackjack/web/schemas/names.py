"""Validation of the ids and names that callers choose."""

import re
from typing import NamedTuple


class Form(NamedTuple):
    pattern: re.Pattern[str]
    advice: str
    example: str

    def fits(self, text: str) -> bool:
        return self.pattern.fullmatch(text) is not None


def _opaque_id(longest: int, example: str) -> Form:
    # No first character that is allowed here can start a spreadsheet formula.
    pattern = re.compile(f"[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{{0,{longest - 1}}}")
    advice = f"Use 1 to {longest} of A-Z a-z 0-9 _ $ . : @ | + = -, starting with a letter, a digit, _ or $."
    return Form(pattern, advice, example)


PLAYER_ID = _opaque_id(128, "ann")
REFERENCE = _opaque_id(255, "order-1042")
PROMOTION = _opaque_id(64, "spring-welcome")
CURRENCY = Form(re.compile("[A-Z0-9_]{2,12}"), "Use 2 to 12 of A-Z 0-9 _, such as PLAY.", "PLAY")
RULESET_ID = Form(re.compile("[a-z0-9_-]{1,64}"), "Use 1 to 64 of a-z 0-9 _ -, such as classic.", "classic")
GAME_ID = Form(RULESET_ID.pattern, "Use 1 to 64 of a-z 0-9 _ -, such as high-rollers.", "high-rollers")
TOURNAMENT_ID = Form(RULESET_ID.pattern, "Use 1 to 64 of a-z 0-9 _ -, such as friday-night.", "friday-night")
ANY_RULESET_ID = Form(
    re.compile(r"[a-z0-9_-]{1,64}(\.[0-9a-f]{12})?"),
    "Use the id of a rule set, such as classic, or the ruleset that a game shows.",
    "classic",
)
"""Also fits the id of a game's own rule set. No operator's id can collide with one, since it has a dot."""
KEY_ID = Form(re.compile("key_[0-9a-f]{12}"), "Use a key's id, as GET /v1/keys lists it.", "key_0a1b2c3d4e5f")
CLIENT_SEED = Form(re.compile("[A-Za-z0-9_-]{1,64}"), "Use 1 to 64 of A-Z a-z 0-9 _ -.", "lucky-7")
SEED_HASH = Form(
    re.compile("[0-9a-f]{64}"), "Use the 64 lower-case hex digits of the hash on show.", "0a" * 32
)
CARD = Form(re.compile("[A2-9TJQK][SHDC]"), "Write a card as rank then suit, such as AS, TD or 9C.", "AS")

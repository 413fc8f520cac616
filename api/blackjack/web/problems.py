"""The error codes, with their HTTP statuses, and the problem document (RFC 9457) that reports one."""

from typing import Any, Literal, NamedTuple, TypeAlias, cast

from blackjack.engine.refusal import GameCode, Refusal
from blackjack.service.core.refusal import ServiceCode

MEDIA_TYPE = "application/problem+json"
LONGEST_KEY = 100
LONGEST_POINTER = 250
MOST_FLAWS = 20

HttpCode: TypeAlias = Literal["malformed_request", "method_not_allowed", "body_too_large", "internal_error"]
Code: TypeAlias = Literal[GameCode, ServiceCode, HttpCode]


class HttpRefusal(Refusal):
    def __init__(self, code: HttpCode, detail: str) -> None:
        super().__init__(cast(GameCode, code), detail)


class ProblemType(NamedTuple):
    status: int
    title: str


PROBLEM_TYPES: dict[Code, ProblemType] = {
    "malformed_request": ProblemType(400, "The request cannot be read"),
    "player_required": ProblemType(400, "The request needs a player"),
    "unauthorized": ProblemType(401, "The key or token is missing or not valid"),
    "token_expired": ProblemType(401, "The token has expired"),
    "forbidden": ProblemType(403, "This caller may not do that"),
    "not_found": ProblemType(404, "Not found"),
    "method_not_allowed": ProblemType(405, "The route does not take this method"),
    "wrong_phase": ProblemType(409, "The round is in another phase"),
    "not_your_turn": ProblemType(409, "It is someone else's turn"),
    "stale_turn": ProblemType(409, "That turn has passed"),
    "action_not_allowed": ProblemType(409, "The rules do not allow that action"),
    "no_bets": ProblemType(409, "There is no bet to deal to"),
    "nothing_to_repeat": ProblemType(409, "There are no earlier bets to repeat"),
    "insufficient_funds": ProblemType(409, "The wallet does not hold enough"),
    "loss_limit": ProblemType(409, "The stake would pass the player's loss limit"),
    "balance_limit": ProblemType(409, "The wallet would hold too much"),
    "too_many_open_rounds": ProblemType(409, "The player has too many open rounds"),
    "reference_conflict": ProblemType(409, "The reference belongs to another transfer"),
    "ruleset_exists": ProblemType(409, "The id belongs to another rule set"),
    "currency_in_use": ProblemType(409, "The currency has had balances here"),
    "external_wallet": ProblemType(409, "The currency is held in the operator's own wallet"),
    "wallet_refused": ProblemType(409, "The operator's wallet refused the stake"),
    "too_many_keys": ProblemType(409, "There are too many keys"),
    "too_many_webhooks": ProblemType(409, "There are too many webhooks"),
    "ruleset_archived": ProblemType(409, "The rule set is archived"),
    "player_suspended": ProblemType(409, "The player is suspended"),
    "player_excluded": ProblemType(409, "The player is excluded"),
    "player_in_play": ProblemType(409, "The player has a seat, an open round or a wallet call pending"),
    "player_has_money": ProblemType(409, "The player has a balance"),
    "player_erasing": ProblemType(409, "The player is being erased"),
    "paused": ProblemType(409, "Play is paused for maintenance"),
    "game_disabled": ProblemType(409, "The game is disabled"),
    "game_changed": ProblemType(409, "The game's rules have changed"),
    "game_exists": ProblemType(409, "Another game has this id"),
    "version_conflict": ProblemType(409, "The game has changed since that version"),
    "too_many_games": ProblemType(409, "There are too many games"),
    "too_many_versions": ProblemType(409, "The game has too many versions"),
    "too_many_free_bets": ProblemType(409, "The player has too many live grants of free bets"),
    "no_free_bets_left": ProblemType(409, "The grant has no free bet left"),
    "tournament_exists": ProblemType(409, "Another tournament has this id"),
    "too_many_tournaments": ProblemType(409, "There are too many tournaments"),
    "tournament_full": ProblemType(409, "The tournament is full"),
    "tournament_not_started": ProblemType(409, "The tournament has not started"),
    "tournament_ended": ProblemType(409, "The tournament has ended"),
    "not_entered": ProblemType(409, "The player has not joined the tournament"),
    "disqualified": ProblemType(409, "The entrant is disqualified"),
    "no_rounds_left": ProblemType(409, "The entry has no rounds left"),
    "seed_changed": ProblemType(409, "The server seed has changed"),
    "table_full": ProblemType(409, "The table is full"),
    "table_closed": ProblemType(409, "The table is closed"),
    "not_seated": ProblemType(409, "The player has no seat at the table"),
    "too_many_bans": ProblemType(409, "The player is banned from too many tables"),
    "not_enough_players": ProblemType(409, "The table lacks a banker or a player"),
    "bank_cannot_cover": ProblemType(409, "The bank cannot cover the bet"),
    "price_changed": ProblemType(409, "Quitting could now cost more than was agreed"),
    "body_too_large": ProblemType(413, "The body is too large"),
    "validation_failed": ProblemType(422, "The request has invalid fields"),
    "idempotency_key_reused": ProblemType(422, "The Idempotency-Key belongs to another request"),
    "rate_limited": ProblemType(429, "Too many requests"),
    "internal_error": ProblemType(500, "The service has a fault"),
    "archive_required": ProblemType(501, "The service has no archive"),
    "unavailable": ProblemType(503, "The service is unavailable"),
}


def document(code: str, detail: str, **facts: Any) -> dict[str, Any]:
    status, title = PROBLEM_TYPES[cast(Code, code)]
    return {
        "type": f"urn:blackjack:problem:{code}",
        "title": title,
        "status": status,
        "code": code,
        "detail": detail,
        **facts,
    }


def pointer_to(parent: str, key: str | int) -> str:
    """A JSON Pointer (RFC 6901), which says where in a request a flaw is. A long one is cut short."""
    pointer = f"{parent}/{str(key)[:LONGEST_KEY].replace('~', '~0').replace('/', '~1')}"
    return pointer[:LONGEST_POINTER].removesuffix("~")

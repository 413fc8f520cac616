"""The error for a request that is refused for a reason other than the rules of the game."""

from typing import Any, Literal, TypeAlias, cast

from blackjack.engine.refusal import GameCode, Refusal

ServiceCode: TypeAlias = Literal[
    "unauthorized",
    "token_expired",
    "forbidden",
    "player_required",
    "not_found",
    "reference_conflict",
    "ruleset_exists",
    "game_exists",
    "game_changed",
    "version_conflict",
    "too_many_games",
    "too_many_versions",
    "tournament_exists",
    "too_many_tournaments",
    "tournament_full",
    "tournament_not_started",
    "tournament_ended",
    "not_entered",
    "disqualified",
    "no_rounds_left",
    "too_many_webhooks",
    "too_many_keys",
    "currency_in_use",
    "external_wallet",
    "wallet_refused",
    "player_excluded",
    "player_in_play",
    "player_has_money",
    "player_erasing",
    "too_many_bans",
    "too_many_free_bets",
    "no_free_bets_left",
    "idempotency_key_reused",
    "rate_limited",
    "archive_required",
    "unavailable",
]


class ServiceRefusal(Refusal):
    def __init__(self, code: ServiceCode, detail: str, **facts: Any) -> None:
        super().__init__(cast(GameCode, code), detail, **facts)


def not_found(thing: str) -> Refusal:
    detail = f"There is no such {thing}. Check the id, and whether it is test or live data."
    return ServiceRefusal("not_found", detail)

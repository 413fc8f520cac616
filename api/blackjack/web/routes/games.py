"""Games: what a lobby shows. Each has rules that can change while people play, under an id that does not."""

from blackjack.service.core.caller import Reply
from blackjack.service.history.listing import game_lists
from blackjack.service.play import games
from blackjack.web.route import Call, route
from blackjack.web.schemas.play.games import (
    ChangeGameRequest,
    CreateGameRequest,
    Game,
    GameList,
    GameQuery,
    GameVersionList,
    GameVersionQuery,
)


@route(
    "POST",
    "/v1/games",
    audience="operator",
    scope="manage",
    body=CreateGameRequest(),
    example={
        "id": "high-rollers",
        "name": "High rollers",
        "ruleset": "classic",
        "currency": "PLAY",
        "rules": {"min_bet": 5000},
    },
    returns={201: Game, 200: Game},
    refusals=("game_exists", "too_many_games", "ruleset_archived"),
)
def create_game(call: Call) -> Reply:
    """Create a game.

    Repeated alike it answers 200. In live mode, a game that the house banks is a 422 if any of its bets
    favours the player, unless you send `allow_player_edge`. Each mode may have 1,000 games.
    """
    return games.create_game(call.request, call.runtime.odds_processes, games.NewGame(**call.body))


@route("GET", "/v1/games", audience="any", scope="read", query=GameQuery(), returns={200: GameList})
def list_games(call: Call) -> Reply:
    """List games.

    A player gets their lobby: the enabled games that they may play. The operator gets them all.
    """
    return game_lists.list_games(call.request, **call.query)


@route("GET", "/v1/games/{id}", audience="any", scope="read", returns={200: Game})
def get_game(call: Call, id: str) -> Reply:
    """Read a game."""
    return games.get_game(call.request, id)


@route(
    "PATCH",
    "/v1/games/{id}",
    audience="operator",
    scope="manage",
    body=ChangeGameRequest(),
    example={"rules": {"max_bet": 50000}, "version": 1},
    returns={200: Game},
    refusals=("version_conflict", "too_many_versions", "ruleset_archived"),
    past_watermark="allowed",
)
def change_game(call: Call, id: str) -> Reply:
    """Change a game.

    New rounds take the change, and open ones keep the rules that they opened with. New rules are checked
    for their edge, as a new game's are. To stop overriding an option, send its value in the `base` rule set.

    Tables take new rules between rounds, and send `table.updated`. A shoe with a `cut_card` carries on unless
    `decks` or `cut_card` changes. A change to `hints` also applies to open rounds. A disabled game's tables
    stay open, but are listed only to the operator and to those seated. After 100,000 versions, a game can
    only be disabled.
    """
    return games.change_game(call.request, call.runtime.odds_processes, id, games.GameChange(**call.body))


@route(
    "GET",
    "/v1/games/{id}/versions",
    audience="operator",
    scope="read",
    query=GameVersionQuery(),
    returns={200: GameVersionList},
)
def list_game_versions(call: Call, id: str) -> Reply:
    """List a game's versions.

    Each is the whole game as it then was, with who made it and when.
    """
    return game_lists.list_versions(call.request, id, **call.query)

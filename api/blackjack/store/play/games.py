"""Adds a version of a game to a commit, with its rule set and its index entries."""

from blackjack.engine.rules import Rules
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.format.games import Game, GameCount, owner_of
from blackjack.store.format.records import Change, Ruleset
from blackjack.store.snapshot import Snapshot


def count_games(snapshot: Snapshot) -> int:
    count = snapshot.get(keys.GAME_COUNT, GameCount)
    return count.games if count else 0


def save_game(commit: Commit, game: Game, rules: Rules) -> None:
    """Saves a version of a game.

    The snapshot must have read `game.ruleset`, and for a new game `keys.GAME_COUNT`.
    """
    snapshot, links = commit.snapshot, [keys.ruleset(game.ruleset)]
    if game.version == 1:
        commit.put(keys.GAME_COUNT, GameCount(count_games(snapshot) + 1))
        commit.write("ZADD", keys.GAMES, 0, ids.time_prefix(snapshot.now_us) + game.id)
    if owner_of(game.ruleset) and snapshot.rules(game.ruleset) is None:
        commit.put(keys.ruleset(game.ruleset), Ruleset(rules))
        commit.write("ZADD", keys.GAME_RULESETS, 0, game.ruleset)
        commit.add_to_outbox(Change(keys.game_ruleset(game.ruleset)))
    version = keys.game_version(game.id, game.version)
    commit.put(keys.game(game.id), game, links)
    commit.put(version, game, links)
    commit.write("ZADD", keys.GAME_VERSIONS, 0, keys.parse(version)[1])
    commit.add_to_outbox(Change(version))

"""Creates, changes and reads games. `game_choice.py` finds the one that a round or a table is for.

Changing a game writes nothing to its rounds or tables. A round names a rule set, which never changes. A table
links to its game, and takes the new rules between rounds. A commit that opens a round has read the game, so
it conflicts with a change that is committed first.
"""

from functools import partial
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.rules import Rules
from blackjack.engine.step import archived
from blackjack.engine.table.bots import can_be_beaten
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Caller, Reply, Request
from blackjack.service.core.presenting import actor_view
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.play.odds_processes import OddsProcesses
from blackjack.service.play.player_edge import bets_that_favour_the_player, require_house_edge
from blackjack.service.play.rulesets import derive_rules, rules_view
from blackjack.service.transaction import Effect, Unread, catch_up_and_load, transact_reading_more
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.games import Game, own_ruleset_id, owner_of
from blackjack.store.play.games import count_games, save_game
from blackjack.store.saving import schedule_now
from blackjack.store.snapshot import Snapshot

MOST_GAMES = 1000
MOST_VERSIONS = 100_000
"""A game with this many versions can still be disabled, but takes no other change."""


class NewGame(NamedTuple):
    id: str
    name: str
    ruleset: str
    currency: str
    bank: Literal["players", "house"] = "house"
    rules: dict[str, Any] | None = None
    hints: bool = True
    enabled: bool = True
    metadata: dict[str, str] | None = None
    allow_player_edge: bool = False


class GameChange(NamedTuple):
    """A field that is None stays as it is."""

    version: int | None = None
    name: str | None = None
    ruleset: str | None = None
    rules: dict[str, Any] | None = None
    hints: bool | None = None
    enabled: bool | None = None
    metadata: dict[str, str] | None = None
    allow_player_edge: bool = False
    # These change nothing. They are taken so that a game which was read can be sent back whole.
    id: str | None = None
    currency: str | None = None
    bank: str | None = None
    base: str | None = None


def create_game(request: Request, odds_processes: OddsProcesses, new: NewGame) -> Reply:
    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        rules = derive_rules(_named_rules(snapshot, new.ruleset), new.rules or {})
        first = Game(
            id=new.id,
            version=1,
            name=new.name,
            currency=new.currency,
            bank=new.bank,
            base=new.ruleset,
            ruleset=new.ruleset,
            overridden=[],
            hints=new.hints,
            enabled=new.enabled,
            metadata=new.metadata or {},
            created_at=snapshot.now,
            updated_at=snapshot.now,
            updated_by=commit.actor,
            key_name=_key_name(request.caller),
        )
        game = _with_ruleset_for(snapshot, first, rules)
        if earlier := snapshot.game(new.id):
            if not _is_same(earlier, game):
                raise ServiceRefusal("game_exists", "A game has this id. Change it, or use a new id.")
            return Effect(keys.game(new.id))
        if count_games(snapshot) >= MOST_GAMES:
            detail = f"There are {MOST_GAMES} games already, which is the most. Change one that is disabled."
            raise ServiceRefusal("too_many_games", detail)
        _require_unarchived(snapshot, game.base)
        if snapshot.book.live:
            game = _with_edge_checked(odds_processes, game, rules, new.allow_player_edge)
        _save(commit, "game.created", game, rules)
        return Effect(keys.game(new.id), 201)

    names = [keys.game(new.id), keys.ruleset(new.ruleset), keys.GAME_COUNT]
    return transact_reading_more(request, names, decide, partial(_present, request.caller))


def change_game(request: Request, odds_processes: OddsProcesses, id: str, change: GameChange) -> Reply:
    """Saves a new version of a game, unless the change leaves it as it is."""

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        before = readable_game(snapshot, request.caller, id)
        if change.version not in (None, before.version):
            detail = f"The game is now at version {before.version}. Read it again, and change that."
            raise ServiceRefusal("version_conflict", detail, version=before.version)
        game, rules = _changed(snapshot, before, change)
        if _is_same(before, game):
            return Effect(keys.game(id))
        if before.version >= MOST_VERSIONS and not _is_same(replace(before, enabled=False), game):
            detail = f"This game has {MOST_VERSIONS} versions, and can only be disabled. Create another."
            raise ServiceRefusal("too_many_versions", detail)
        if snapshot.book.live and rules != snapshot.rules_in_use(before.ruleset):
            game = _with_edge_checked(odds_processes, game, rules, change.allow_player_edge)
        game = replace(
            game,
            version=before.version + 1,
            updated_at=snapshot.now,
            updated_by=commit.actor,
            key_name=_key_name(request.caller),
        )
        _save(commit, "game.updated", game, rules)
        if game.ruleset != before.ruleset:
            # The sweeper passes this on to the game's tables: see `table_changes.wake_tables_of_game`.
            schedule_now(commit, [keys.game(id)])
        return Effect(keys.game(id))

    return transact_reading_more(request, [keys.game(id)], decide, partial(_present, request.caller))


def get_game(request: Request, id: str) -> Reply:
    return Reply(_present(request.caller, catch_up_and_load(request, [keys.game(id)]), Effect(keys.game(id))))


def readable_game(snapshot: Snapshot, caller: Caller, id: str) -> Game:
    """The game, or a 404. A player may read a disabled game, since they may have a round to finish."""
    game = snapshot.game(id)
    if game is None or not caller.may_play(game):
        raise not_found("game")
    return game


def show_game(snapshot: Snapshot, caller: Caller, game: Game) -> View:
    view = _player_view if caller.player else _operator_view
    return view(game, snapshot.rules_in_use(game.ruleset), snapshot.book.live)


def _player_view(game: Game, rules: Rules, livemode: bool) -> View:
    return {
        "id": game.id,
        "livemode": livemode,
        "version": game.version,
        "name": game.name,
        "currency": game.currency,
        "bank": game.bank,
        "enabled": game.enabled,
        "hints": game.hints,
        "ruleset": game.ruleset,
        **rules_view(rules),
    }


def _operator_view(game: Game, rules: Rules, livemode: bool) -> View:
    return _player_view(game, rules, livemode) | {
        "base": game.base,
        "overridden": game.overridden,
        "metadata": game.metadata,
        "created_at": rfc3339(game.created_at),
        "updated_at": rfc3339(game.updated_at),
        "updated_by": actor_view(game.updated_by, game.key_name),
    }


def _changed(snapshot: Snapshot, before: Game, change: GameChange) -> tuple[Game, Rules]:
    """The game and its rules after the change, with its version not yet raised."""
    named = change.ruleset or before.ruleset
    base, rules = before.base, _named_rules(snapshot, named, own_to=before.id)
    if named != before.ruleset and not owner_of(named):
        # The game's overrides carry over to the rule set that it now builds on.
        base, present = named, snapshot.rules_in_use(before.ruleset)
        rules = replace(rules, **{option: getattr(present, option) for option in before.overridden})
    if base != before.base:
        _require_unarchived(snapshot, base)
    rules = derive_rules(rules, change.rules or {})

    flaws = [
        Flaw(f"/{field}", f"A game's {field} never changes. Leave it out, or create another game.")
        for field in ("id", "currency", "bank")
        if getattr(change, field) not in (None, getattr(before, field))
    ]
    if change.base not in (None, before.base, base):
        flaws.append(Flaw("/base", "To build on another rule set, send its id as ruleset."))
    if flaws:
        raise invalid(flaws)
    plain = {field: getattr(change, field) for field in ("name", "hints", "enabled", "metadata")}
    game = replace(before, base=base, **{field: value for field, value in plain.items() if value is not None})
    return _with_ruleset_for(snapshot, game, rules), rules


def _with_ruleset_for(snapshot: Snapshot, game: Game, rules: Rules) -> Game:
    """The game with its `ruleset` set: to its base if that has these rules, or else to one of its own."""
    overridden = rules.differences_from(_named_rules(snapshot, game.base))
    ruleset = own_ruleset_id(game.id, rules) if overridden else game.base
    _require_read(snapshot, ruleset)
    assert snapshot.rules(ruleset) in (None, rules)
    return replace(game, ruleset=ruleset, overridden=overridden)


def _named_rules(snapshot: Snapshot, ruleset: str, own_to: str | None = None) -> Rules:
    """The rules of a rule set that any game may use, or that was made for the game `own_to`."""
    if owner_of(ruleset) not in (None, own_to):
        raise invalid([Flaw("/ruleset", "This rule set is another game's own. Send its options as rules.")])
    _require_read(snapshot, ruleset)
    rules = snapshot.rules(ruleset)
    if rules is None:
        raise invalid(
            [Flaw("/ruleset", "There is no such rule set. Use classic, friends or one of your own.")]
        )
    return rules


def _require_read(snapshot: Snapshot, ruleset: str) -> None:
    if keys.ruleset(ruleset) not in snapshot.stored:
        others = (name for name in snapshot.stored if keys.parse(name)[0] == "ruleset")
        raise Unread([*others, keys.ruleset(ruleset)])


def _require_unarchived(snapshot: Snapshot, ruleset: str) -> None:
    if snapshot.is_archived(ruleset):
        raise archived()


def _with_edge_checked(odds_processes: OddsProcesses, game: Game, rules: Rules, allow_edge: bool) -> Game:
    """Checks a live game's new rules for bets that favour the player.

    If the house banks, such rules are refused unless `allow_edge` is set. If players bank, the game is marked
    so that no bot sits at its tables.
    """
    if game.bank == "house":
        if not allow_edge:
            require_house_edge(odds_processes, rules)
        return game
    # Rules that take no bots anyway are spared the analysis.
    favoured = not can_be_beaten(rules) and bets_that_favour_the_player(odds_processes, rules)
    return replace(game, favours_bettors=bool(favoured))


def _key_name(caller: Caller) -> str | None:
    return caller.key.name if caller.key else None


def _is_same(one: Game, other: Game) -> bool:
    """Whether the two are alike in all that the operator chooses."""
    derived = ("version", "created_at", "updated_at", "updated_by", "key_name", "favours_bettors")
    return replace(other, **{field: getattr(one, field) for field in derived}) == one


def _save(commit: Commit, event: str, game: Game, rules: Rules) -> None:
    save_game(commit, game, rules)
    commit.add_feed_event(event, _operator_view(game, rules, commit.snapshot.book.live))


def _present(caller: Caller, snapshot: Snapshot, effect: Effect) -> View:
    return show_game(snapshot, caller, readable_game(snapshot, caller, effect.id))

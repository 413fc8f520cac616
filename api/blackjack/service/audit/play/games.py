"""Audits games: each has all its versions and rule sets, and its rounds and tables agree with it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from blackjack.archive.writing.lasting import KINDS, Columns
from blackjack.engine.money import CHIPS
from blackjack.engine.round import Round
from blackjack.engine.rules import BUILT_IN, Rules
from blackjack.engine.table.state import TableSettings
from blackjack.pacing import batches
from blackjack.service.audit.archive import DIFFERS
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.games import Game, own_ruleset_id, owner_of
from blackjack.store.format.records import Ruleset
from blackjack.store.history import inspection
from blackjack.store.outbox import entries as outbox

_UNCOPIED_AT_ONCE = 10_000
"""How many documents with no copy to check together, since each check reads the whole outbox."""


class _Document(NamedTuple):
    kind: str
    """Its key in `KINDS`."""
    id: str


def check_games(scope: Scope) -> Iterator[Finding]:
    uncopied: list[_Document] = []
    for members in inspection.index_pages(scope.redis, scope.book, keys.GAMES):
        names = [keys.game(ids.id_in(member)) for member in members]
        found = inspection.readable(scope.redis, scope.book, names, Game)
        yield from _missing(scope, [name for name in names if name not in found])
        for game, _ in found.values():
            for numbers in batches(range(1, game.version + 1), inspection.PAGE):
                yield from _check_versions(scope, game, numbers, uncopied)
                if len(uncopied) >= _UNCOPIED_AT_ONCE:
                    yield from _check_uncopied(scope, uncopied)
                    uncopied.clear()
    yield from _check_uncopied(scope, uncopied)


def check_played(scope: Scope, played: dict[str, Round | TableSettings]) -> Iterator[Finding]:
    """Checks rounds or tables, given by their documents' names, against the games that they name."""
    names = {keys.game(each.game) for each in played.values() if each.game}
    games = inspection.readable(scope.redis, scope.book, [*names], Game) if names else {}
    for name, each in played.items():
        if (owner := owner_of(each.ruleset)) not in (None, each.game):
            yield scope.fault(name, f"plays the rule set of the game {owner}, and is not of that game")
        if each.game is None:
            continue
        if keys.game(each.game) not in games:
            yield scope.fault(name, f"is of the game {each.game}, which is missing or damaged")
            continue
        game, _ = games[keys.game(each.game)]
        bank = each.bank if isinstance(each, TableSettings) else "players" if each.banker else "house"
        currency = CHIPS if isinstance(each, Round) and each.tournament else game.currency
        if (each.currency, bank) != (currency, game.bank):
            yield scope.fault(name, f"has another currency or bank than the game {game.id}")


def _check_versions(
    scope: Scope, game: Game, numbers: Sequence[int], uncopied: list[_Document]
) -> Iterator[Finding]:
    wanted = {keys.game_version(game.id, number): number for number in numbers}
    found = inspection.readable(scope.redis, scope.book, [*wanted], Game)
    yield from _missing(scope, [name for name in wanted if name not in found])
    versions = {name: version for name, (version, _) in found.items()}
    for name, version in versions.items():
        fixed = (version.id, version.version, version.currency, version.bank)
        if fixed != (game.id, wanted[name], game.currency, game.bank):
            yield scope.fault(name, "has another id, number, currency or bank than it should")
        elif version.version == game.version and version != game:
            yield scope.fault(keys.game(game.id), "is not the same as its latest version")
    yield from _check_copies(scope, "game-version", versions, uncopied)
    yield from _check_rulesets(scope, game, {version.ruleset for version in versions.values()}, uncopied)


def _check_rulesets(
    scope: Scope, game: Game, rulesets: set[str], uncopied: list[_Document]
) -> Iterator[Finding]:
    names = {keys.ruleset(id): id for id in sorted(rulesets) if id not in BUILT_IN}
    found = inspection.readable(scope.redis, scope.book, [*names], Ruleset) if names else {}
    yield from _missing(scope, [name for name in names if name not in found])
    own = {name: ruleset for name, (ruleset, _) in found.items() if owner_of(names[name])}
    for name, ruleset in own.items():
        if ruleset.rules is None or own_ruleset_id(game.id, ruleset.rules) != names[name]:
            yield scope.fault(name, "does not have the rules that it was made with")
    yield from _check_copies(scope, "game-ruleset", own, uncopied)


def _check_copies(
    scope: Scope, kind: str, records: Mapping[str, object], uncopied: list[_Document]
) -> Iterator[Finding]:
    """Compares documents that never change with their copies, and adds those with none to `uncopied`."""
    history = scope.history() if records else None
    if history is None:
        return
    names = {keys.parse(name)[1]: name for name in records}
    rows = history.lasting_rows(KINDS[kind], [*names], scope.copied.entry)
    for id, name in names.items():
        if id not in rows:
            uncopied.append(_Document(kind, id))
        elif _record_in(rows[id], name) != records[name]:
            yield scope.fault(name, DIFFERS)


def _check_uncopied(scope: Scope, uncopied: list[_Document]) -> Iterator[Finding]:
    """Reports documents that the archive lacks, unless they are still waiting in the outbox."""
    if not (uncopied and scope.is_scanned and (history := scope.history())):
        return
    overdue = set(uncopied)
    for entry in outbox.all_undamaged(scope.redis, scope.book, scope.copied.entry):
        overdue -= {keys.parse(change.name) for change in entry.changes}
        if not overdue:
            return
    # SQL is read again, because an entry may have been copied and trimmed since the audit began.
    for name, kind in KINDS.items():
        for some in batches(sorted(each.id for each in overdue if each.kind == name), inspection.PAGE):
            copied = history.copies(kind, some)
            for id in some:
                if id not in copied:
                    yield scope.fault(kind.stored_as(id), "is missing from the archive")


def _record_in(row: Columns, name: str) -> Game | Ruleset | None:
    """The record that a row holds, or None if it is damaged.

    Records are compared and not bytes, because a later release writes the same record with more fields.
    """
    with suppress(Unreadable, msgspec.DecodeError, TypeError):
        if "rules" in row:
            return Ruleset(msgspec.json.decode(row["rules"], type=Rules), row["archived"])
        game = codec.unpack_document(name, row["document"], Game)
        due = KINDS["game-version"].columns(game) or {}
        if all(row[column] == value for column, value in due.items() if column != "document"):
            return game
    return None


def _missing(scope: Scope, unread: list[str]) -> Iterator[Finding]:
    """Reports which of these documents do not exist. `check_documents` reports damaged ones."""
    for name in unread:
        if not inspection.exists(scope.redis, scope.book, name):
            yield scope.fault(name, "is missing")

"""Restoring what the operator has set up: rule sets, games, a pause and webhooks."""

from functools import partial

import msgspec

from blackjack.archive import schema
from blackjack.archive.rebuilding import records
from blackjack.engine.pause import Pause
from blackjack.engine.rules import Rules
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.games import Game, GameCount, owner_of
from blackjack.store.format.records import Ruleset, Webhooks
from blackjack.store.rebuilding.writing import Writes


def restore_rulesets(rebuild: Rebuild) -> None:
    row, writes = schema.rulesets.c, Writes(rebuild.redis, rebuild.book)
    created_at = rebuild.database.ask(partial(records.rulesets_created_at, source=rebuild.source))
    for rows in records.rows_of(rebuild.database, rebuild.source, row.id, row.rules, row.archived, row.entry):
        for id, rules, archived, entry in rows:
            writes.put(keys.ruleset(id), Ruleset(rules and msgspec.json.decode(rules, type=Rules), archived))
            if owner_of(id):
                writes.index(keys.GAME_RULESETS, id)
            elif rules:
                # A rule set from before the feed has no time of creation. Its outbox entry's number lists it
                # before the others.
                writes.index(keys.RULESETS, ids.time_prefix(created_at.get(id, entry)) + id)
                rebuild.restored["rule sets"] += 1
        writes.send()


def restore_games(rebuild: Rebuild) -> None:
    row, writes = schema.game_versions.c, Writes(rebuild.redis, rebuild.book)
    latest: dict[str, Game] = {}
    for rows in records.rows_of(rebuild.database, rebuild.source, row.id, row.document):
        for id, document in rows:
            game = codec.unpack_document(f"game-version:{id} in the archive", document, Game)
            writes.put(keys.game_version(game.id, game.version), game, [keys.ruleset(game.ruleset)])
            writes.index(keys.GAME_VERSIONS, id)
            if game.version >= latest.get(game.id, game).version:
                latest[game.id] = game
        writes.send()
    for game in latest.values():
        writes.put(keys.game(game.id), game, [keys.ruleset(game.ruleset)])
        writes.index(keys.GAMES, ids.time_prefix(game.created_at * 1000) + game.id)
    if latest:
        writes.put(keys.GAME_COUNT, GameCount(len(latest)))
    writes.send()
    rebuild.restored["games"] += len(latest)


def restore_pause_and_webhooks(rebuild: Rebuild) -> None:
    row, writes = schema.book_settings.c, Writes(rebuild.redis, rebuild.book)
    pages = records.rows_of(rebuild.database, rebuild.source, row.id, row.document)
    stored = {name: document for rows in pages for name, document in rows}
    if document := stored.get(keys.MAINTENANCE):
        pause = codec.unpack_document("the pause in the archive", document, Pause)
        writes.put(keys.MAINTENANCE, pause)
        if pause.until is not None and not pause.is_end_reported:
            writes.index(keys.DEADLINES, keys.MAINTENANCE, pause.until)
        if pause.holds_at(rebuild.now):
            rebuild.left_to_do.append("Play is paused, as it was. Resume it when you are ready.")
    if document := stored.get(keys.WEBHOOKS):
        webhooks = codec.unpack_document("the webhooks in the archive", document, Webhooks)
        writes.put(keys.WEBHOOKS, webhooks)
        for webhook in webhooks.all:
            if webhook.needs_headers:
                rebuild.left_to_do.append(f"Set the headers of webhook {webhook.id} again.")
            rebuild.left_to_do.append(
                f"Rotate the secret of webhook {webhook.id} with POST /v1/webhooks/{webhook.id}/rotate, "
                "and give the new one to its receiver."
            )
        rebuild.restored["webhooks"] += len(webhooks.all)
    writes.send()

"""Shared tables. Their rounds are played with the same five verbs."""

from flask import Response

from blackjack.engine.commands import Close, Join, Leave
from blackjack.engine.table.state import TableSettings
from blackjack.service.access import hourly
from blackjack.service.core.caller import Reply
from blackjack.service.history.listing import table_lists
from blackjack.service.live import updates
from blackjack.service.play import bots, seats, table_changes, tables
from blackjack.service.play.game_choice import GameChoice
from blackjack.web import event_stream
from blackjack.web.auth import bearer_secret
from blackjack.web.route import Call, route
from blackjack.web.schemas.play.tables import (
    BotRequest,
    CreateTableRequest,
    JoinByCodeRequest,
    JoinRequest,
    KickRequest,
    LeaveRequest,
    PollQuery,
    Table,
    TableList,
    TableQuery,
    TableUpdate,
    UpdateTableRequest,
)


@route(
    "POST",
    "/v1/tables",
    audience="any",
    scope="play",
    body=CreateTableRequest(),
    example={"name": "Friday night", "seats": 4},
    returns={201: Table},
    refusals=("not_found", "ruleset_archived", "game_disabled", "game_changed", "player_suspended"),
)
def create_table(call: Call) -> Reply:
    """Create a table.

    It seats nobody. In live mode a player needs a token with `games`, and can create only a `private` table
    of a game that players bank, choosing its `name` and `seats`. Any other setting is a 403. Such a table
    closes after 30 days without use.
    """
    allowance = hourly.new_tables(call.request.caller, call.runtime.settings.tables_per_hour)
    return tables.create_table(call.request, TableSettings(**call.body), allowance, GameChoice.of(call.body))


@route(
    "GET",
    "/v1/tables",
    audience="any",
    scope="read",
    query=TableQuery(),
    returns={200: TableList},
    refusals=("player_required",),
)
def list_tables(call: Call) -> Reply:
    """List tables.

    A player gets the open ones that are listed or that they sit at. The operator gets them all.
    """
    return table_lists.list_tables(call.request, table_lists.TableFilter(**call.query))


@route("GET", "/v1/tables/{id}", audience="any", scope="read", returns={200: Table})
def get_table(call: Call, id: str) -> Reply:
    """Read a table."""
    return tables.get_table(call.request, id)


@route(
    "PATCH",
    "/v1/tables/{id}",
    audience="operator",
    scope="manage",
    body=UpdateTableRequest(),
    example={"name": "Fast table", "turn_seconds": 10},
    returns={200: Table},
    refusals=("table_closed", "action_not_allowed"),
)
def update_table(call: Call, id: str) -> Reply:
    """Change a table.

    The change applies at once between rounds. During a round it waits for the end, in `next_settings`.
    The table's overflow tables change with it, and cannot be changed by themselves. Players get the
    event `table.updated` when the change applies.
    """
    return table_changes.update_table(call.request, id, **call.body)


@route(
    "POST",
    "/v1/tables/join",
    audience="player",
    scope="play",
    body=JoinByCodeRequest(),
    example={"code": "K7MP-3XWD", "display_name": "Ann", "bank_limit": 50000},
    returns={200: Table},
    refusals=(
        "not_found",
        "player_suspended",
        "table_full",
        "wrong_phase",
        "ruleset_archived",
        "game_disabled",
    ),
)
def join_table_by_code(call: Call) -> Reply:
    """Sit down at a private table.

    From then on you can read it, and join it again, by its `id`. A wrong code is a 404, and after 20 of
    them in an hour every code is a 429.
    """
    allowance = hourly.seat_changes(call.request.caller, call.runtime.settings.seat_changes_per_hour)
    seat = dict(call.body)
    code = seat.pop("code")
    return seats.join_by_code(call.request, code, Join(call.request.player, **seat), allowance)


@route(
    "POST",
    "/v1/tables/{id}/invite",
    audience="any",
    scope="manage",
    returns={200: Table},
    refusals=("table_closed", "action_not_allowed"),
    past_watermark="allowed",
)
def replace_invite_code(call: Call, id: str) -> Reply:
    """Replace a private table's code.

    For the operator and the table's creator. The old code stops working, and those it let in stay.
    """
    allowance = hourly.seat_changes(call.request.caller, call.runtime.settings.seat_changes_per_hour)
    return table_changes.replace_invite_code(call.request, id, allowance)


@route(
    "POST",
    "/v1/tables/{id}/join",
    audience="player",
    scope="play",
    body=JoinRequest(),
    example={"display_name": "Ann", "bank_limit": 50000},
    returns={200: Table},
    refusals=(
        "table_closed",
        "player_suspended",
        "table_full",
        "wrong_phase",
        "ruleset_archived",
        "game_disabled",
    ),
)
def join_table(call: Call, id: str) -> Reply:
    """Sit down.

    You get the lowest free seat, or a bot's seat if the table is full. If you are seated already, you stay
    put and are no longer away or leaving. New values apply from the next round.

    A table with `overflow` may seat you at one of its overflow tables, so use the `id` in the response. It
    chooses the table with the most people that has room, and the oldest of equals. You can have only one seat
    among those tables. It returns `table_full` only once it has 10,000 overflow tables. An overflow table
    that you join by its own id can be full.
    """
    allowance = hourly.seat_changes(call.request.caller, call.runtime.settings.seat_changes_per_hour)
    return seats.join(call.request, id, Join(call.request.player, **call.body), allowance)


@route(
    "POST",
    "/v1/tables/{id}/bots",
    audience="any",
    scope="play",
    body=BotRequest(),
    example={"display_name": "Robin", "amount": 500},
    returns={200: Table},
    refusals=(
        "forbidden",
        "not_seated",
        "table_closed",
        "game_disabled",
        "table_full",
        "action_not_allowed",
        "player_in_play",
        "player_suspended",
    ),
)
def seat_bot(call: Call, id: str) -> Reply:
    """Seat a bot.

    For the operator, and in test mode for anyone seated. It bets, plays the rule set's strategy chart and
    banks by itself, and leaves when it cannot pay or no person is left. In live mode it sits where players
    bank only if the rule set has neither `banker_decides` nor `cut_card` and no bet favours the player.
    There it bets the minimum, and it leaves if the game's rules stop meeting those conditions.

    It sits at exactly this table, never at an overflow table, and replaces nobody. Naming a bot that is
    already seated changes the fields that you send. One player can be a bot at several tables, and meanwhile
    their own moves return 403. A player with a seat or an open round of their own gets `player_in_play`.

    If the bank cannot cover its bet, it bets less or sits the round out. It also sits out if its external
    wallet does not answer. It leaves if its bet is refused for funds, a loss limit or a suspension, or if no
    person joins its empty table within a minute. The first bot under a rule set can take a few seconds to
    seat, while the chart is worked out.
    """
    allowance = hourly.seat_changes(call.request.caller, call.runtime.settings.seat_changes_per_hour)
    return bots.seat_bot(call.request, call.runtime.odds_processes.charts, id, allowance, **call.body)


@route(
    "POST",
    "/v1/tables/{id}/leave",
    audience="player",
    scope="play",
    body=LeaveRequest(),
    example={"when": "after_round"},
    returns={200: Table},
    refusals=("not_seated", "price_changed"),
    past_watermark="allowed",
)
def leave_table(call: Call, id: str) -> Reply:
    """Get up.

    With no stake in a dealt round you leave at once, and any bets come back. Otherwise `now` is quitting: a
    player forfeits their hands, and a banker pays every hand as a winner. Show `you.net_if_quit` first.
    Send `round` and `min_net`, so that a late request cannot quit a later round, or quit at a worse price.
    """
    body = call.body
    leave = Leave(call.request.player, body.get("when") == "now", body.get("round"), body.get("min_net"))
    return tables.command_table(call.request, id, leave)


@route(
    "POST",
    "/v1/tables/{id}/kick",
    audience="operator",
    scope="support",
    body=KickRequest(),
    example={"player": "bob", "ban": True},
    returns={200: Table},
    refusals=("not_seated", "too_many_bans", "player_erasing"),
    past_watermark="allowed",
)
def kick_player(call: Call, id: str) -> Reply:
    """Kick a player, or ban them.

    It costs them no penalty. Undealt bets come back. In a dealt round their decisions are made as `finish`
    would make them, and the seat goes when it ends. It reaches them at any table of the same group.

    A ban also ends their streams and long polls, but they can still read the rounds that they played. One
    player can be banned from 100 open tables. Past that you get `too_many_bans`, so suspend them instead.
    """
    return seats.kick(call.request, id, call.body["player"], call.body.get("ban"))


@route(
    "POST",
    "/v1/tables/{id}/close",
    audience="operator",
    scope="manage",
    returns={200: Table},
    past_watermark="allowed",
)
def close_table(call: Call, id: str) -> Reply:
    """Close a table.

    From now on nobody can join it or open a round. When any open round has ended, everyone is unseated and
    `status` becomes `closed`. The table's overflow tables close with it.
    """
    return tables.command_table(call.request, id, Close())


@route(
    "GET",
    "/v1/tables/{id}/events",
    audience="any",
    scope="read",
    query=PollQuery(),
    returns={200: TableUpdate},
    lane="streams",
)
def poll_table(call: Call, id: str) -> Reply:
    """Follow a table by long poll.

    Send the `seq` of the last event that you have as `after`.
    """
    after, wait = call.query.get("after", 0), call.query.get("wait", 0)
    tables.get_table(call.request, id)
    return updates.poll(call.runtime.notices, _bearer(call), call.request, id, after, wait)


@route(
    "GET",
    "/v1/tables/{id}/stream",
    audience="any",
    scope="read",
    returns={200: None},
    headers={
        "Last-Event-ID": "The `seq` of the last event that you have. The stream opens with all later ones."
    },
    other_media={
        event_stream.MEDIA_TYPE: "Each `Event` comes unnamed, with its `seq` as its id. After each batch, "
        "`event: table` brings the `Table`. A comment line is a heartbeat."
    },
    lane="streams",
)
def stream_table(call: Call, id: str) -> Response:
    """Follow a table by server-sent events.

    First come any events after `Last-Event-ID`, then the table. `EventSource` cannot send a token, so use
    `fetch` in a browser. Reconnect when it closes, as it does at a token's expiry or a worker's stop.
    A revoked token or a ban ends it too, and a client that stops reading is dropped. While Redis is
    unreachable it stays open, and then catches up. If a failover lost writes, the table's `seq` can be lower
    than yours: take that table as it is, and count on from there.

    A proxy must not buffer the response. It has the header `X-Accel-Buffering: no`, which nginx obeys.
    """
    last_seen = event_stream.last_event_id(call.environ)
    latest = tables.get_table(call.request, id).body["seq"]
    after = latest if last_seen is None else last_seen
    heartbeat_seconds = call.runtime.settings.heartbeat_ms / 1000
    stream = updates.stream(call.runtime.notices, _bearer(call), call.request, id, after, heartbeat_seconds)
    return event_stream.response(call.environ, call.ticket.pass_to(stream))


def _bearer(call: Call) -> updates.Bearer:
    return updates.Bearer(call.runtime.credentials, bearer_secret(call.environ))

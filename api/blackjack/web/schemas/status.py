"""The schema of an operator's status."""

from typing import get_args

from blackjack.service.core.watermark import Memory
from blackjack.service.status import MOST_TABLES_READ, ArchiveState
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.shown import choice, flag, one, whole


class ArchiveStatus(Output):
    state = choice(
        get_args(ArchiveState),
        "`behind` is by over a minute, or while old history is being copied. `stopped` needs a person: "
        "`blackjack archive status` says why. Reports answer 503 in both, and while the database is "
        "`unreachable`. `none` means that the service runs without an archive.",
    )
    lag_seconds = whole("The age of your oldest change that it lacks. Null if that is not known.", null=True)


class StoreStatus(Output):
    """The Redis primary that holds your data."""

    memory = choice(
        get_args(Memory),
        "When it is `full`, new rounds are refused. `filling` is nine tenths of the way there.",
    )
    durable = flag("False if it could lose data, in which case live play is refused.")
    replicas_missing = whole(
        "How many fewer replicas it has than it should. One that is removed on purpose counts for a day."
    )


class OperatorStatus(Output):
    livemode = flag()
    open_rounds = whole("Rounds that have not ended.")
    open_tables = whole("Tables that have not closed, with overflow tables.")
    open_tables_exact = flag(
        f"False if there may be more: beyond your newest {MOST_TABLES_READ} tables, only listed ones count."
    )
    archive = one(ArchiveStatus)
    hot_window_seconds = whole(
        "How long history stays in Redis once the archive has it. A backup of the database must be no older "
        "than this for nothing to be lost. Null if the service runs without an archive.",
        null=True,
    )
    store = one(StoreStatus)

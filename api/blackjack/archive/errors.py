"""The ways in which the archive fails. Each message is one line, and never holds a password."""


class ArchiveUnavailable(Exception):
    """The database cannot answer now, or lacks history that was copied to it."""


class UnsuitableDatabase(ArchiveUnavailable):
    """The database answers, but cannot hold the archive. Waiting will not help, so `serve` stops."""


class LaterSchema(UnsuitableDatabase):
    """A later release has migrated the database."""


class PositionMoved(Exception):
    """Another archiver has moved a source's position, so nothing was written."""


class TooManyRows(Exception):
    """A report would be longer than its limit."""

"""What a rebuild must keep, and what it may lose. It uses none of the service's code.

Whatever the archive had must read the same afterwards. A move may be lost only if the archive lacked the
end of its round, and had not claimed to have it.
"""

from tests.faults.records import digest_of

ENDS_AS = {"paying": "finished", "finished": "finished", "refunding": "cancelled", "cancelled": "cancelled"}


def was_not_archived(records, move):
    """Whether Redis was destroyed before the archive had the end of this move's round.

    That is no excuse if the round had ended when the archive last said that it had caught up.
    """
    loss = next((loss for loss in records.losses if move.acknowledged_at < loss.rebuilt_at), None)
    if loss is None or move.round in loss.ended:
        return False
    return records.ended_at.get(move.round, loss.rebuilt_at) > loss.archived_to


def archive_not_kept(records, evidence):
    """Whatever the archive had when Redis was destroyed must read the same afterwards."""
    rows = [(entry.amount, entry.round, entry.reference) for entry in evidence.ledger]
    for loss in records.losses:
        if digest_of(rows[: loss.ledger[0]]) != loss.ledger:
            yield f"not rebuilt: the ledger's first {loss.ledger[0]} rows have changed"
        for id in loss.ended - evidence.rounds.keys() - evidence.results.keys():
            yield f"not rebuilt: the archive had {id}, and it is gone"
        for id, stage in loss.tournaments.items():
            status = id in evidence.tournaments and evidence.tournaments[id].status
            if not status or status != ENDS_AS.get(stage, status):
                yield f"not rebuilt: {id} was {stage} in the archive, and is now {status or 'gone'}"

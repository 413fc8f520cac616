"""The operator's own reconciling after a rebuild, by the rules of docs/integrating/wallet.md.

It accounts for the calls that the archive could not know of, and for no others. The wallet's judge then
holds all that is left to the unit.
"""

from collections import Counter, defaultdict
from dataclasses import replace


def net_of(debits, credits):
    return sum(call["amount"] for call in credits) - sum(call["amount"] for call in debits)


def reconciled(dealings):
    """The dealings as if no call had been made that the archive lacked, and a count of what that took."""
    booked = {entry.reference: entry.amount for entry in dealings.ledger if entry.reference}
    parts = defaultdict(lambda: ([], []))
    for side, calls in enumerate((dealings.debits, dealings.credits)):
        for call in calls:
            parts[call["round"], call["player"]][side].append(call)
    after, counts = replace(dealings, starts=Counter(dealings.starts), debits=[], credits=[]), Counter()
    for (round, player), (debits, credits) in parts.items():
        kept_debits = [call for call in debits if call["id"] in booked or not _is_unseen(dealings, call)]
        kept_credits = [call for call in credits if call["id"] in booked or not is_cut_short(dealings, call)]
        closing = next((call for call in credits if call["closes_round"]), None)
        if closing and is_cut_short(dealings, closing):
            # What was paid first stands. The ledger has what the rebuild would have paid, if anything.
            counts["results that only the wallet has"] += 1
            kept_credits = [call for call in kept_credits if call is not closing]
            if kept_debits or (round, player) in dealings.owed_closings:
                kept_credits.append(closing | {"amount": booked.get(closing["id"], 0)})
        else:
            counts["debits given back by hand"] += len(debits) - len(kept_debits)
        after.starts[player] += net_of(debits, credits) - net_of(kept_debits, kept_credits)
        after.debits += kept_debits
        after.credits += kept_credits
    return after, counts


def is_cut_short(dealings, call):
    """Whether the wallet took it before a loss of Redis, when the archive lacked its round's result."""
    loss = dealings.taken_before.get(call["id"])
    return bool(loss) and call["round"] not in loss.ended


def _is_unseen(dealings, debit):
    """The rebuild must send a rollback again if the archive had it."""
    loss = dealings.taken_before.get(debit["id"])
    return bool(loss) and debit["id"] not in loss.rolled_back

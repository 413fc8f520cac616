"""Where stakes come from, and where winnings go.

A request may decide many times before it commits, so a decision never moves money itself. It adds a `Payment`
to the commit, and `step.py` lets each source of funds take the payments that are its own. A commit cannot be
sent while it holds a payment that no source has taken.

To add a source of funds, implement `Source` and list it in `step.py`.
"""

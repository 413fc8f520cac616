"""The steps of a rebuild, in order.

The steps begin on an empty book that is closed to everyone else: no request, sweeper or archiver can read it
or commit to it. After a crash the book is emptied again and every step is run again. So a step need not be
safe to repeat, unless it writes outside the book, to the registry or to SQL. It must not call anything
outside the service, and must read SQL a page at a time.

A step writes what SQL already has straight to Redis. What is new, such as a refund, it makes as an ordinary
commit, which the archiver copies once the book is open.
"""

from collections.abc import Callable

from blackjack.service.rebuild.rebuild import Rebuild

Step = Callable[[Rebuild], None]

STEPS: list[Step] = []

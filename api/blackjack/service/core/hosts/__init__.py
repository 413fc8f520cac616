"""A host is where a round is played: a table, a solo player's account, or an entry in a tournament.

A host runs the engine on a snapshot, and puts all that the engine did into a commit.
"""

from blackjack.service.core.hosts.base import Host
from blackjack.service.core.hosts.entry import EntryHost
from blackjack.service.core.hosts.finding import HOSTED, host_named, host_of
from blackjack.service.core.hosts.solo import SoloHost
from blackjack.service.core.hosts.steps import new_seed
from blackjack.service.core.hosts.table import TableHost

__all__ = ["HOSTED", "EntryHost", "Host", "SoloHost", "TableHost", "host_named", "host_of", "new_seed"]

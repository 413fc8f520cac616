"""What the service says of each tournament and each grant of free bets, once play is over."""

from typing import NamedTuple


class Entrant(NamedTuple):
    entry: str
    player: str
    is_disqualified: bool
    chips: int
    rounds_played: int
    rank: int | None
    prize: int


class Outcome(NamedTuple):
    """Of a tournament."""

    status: str
    buy_in: int
    entrants: list
    cost: int | None
    """To the house, by the report."""

    def net_of(self, entrant):
        return 0 if self.status == "cancelled" else entrant.prize - self.buy_in


class Usage(NamedTuple):
    """Of a grant."""

    used: int
    cost: int
    is_revoked: bool


async def outcomes(operator):
    costs = {row["tournament"]: row["cost"] for row in await _all(operator, "reports/tournaments?limit=100")}
    found = {}
    for tournament in await _all(operator, "tournaments?limit=100"):
        id = tournament["id"]
        entrants = [
            Entrant(
                row["entry"],
                row["player"],
                row["status"] == "disqualified",
                row["chips"],
                row["rounds_played"],
                row["rank"],
                row["prize"] or 0,
            )
            for row in await _all(operator, f"tournaments/{id}/standings?unranked=true")
        ]
        found[id] = Outcome(tournament["status"], tournament["buy_in"], entrants, costs.get(id))
    return found


async def usages(operator):
    grants = await _all(operator, "free-bets?limit=100")
    return {each["id"]: Usage(each["used"], each["cost"], bool(each["revoked_at"])) for each in grants}


async def _all(operator, path):
    rows, query = [], ""
    while query is not None:
        page = await operator.read(path + query)
        rows += page["data"]
        query = page["next_cursor"] and f"&cursor={page['next_cursor']}"
    return rows

"""One of everything, with markup in every text that can hold it, and the path of every page that shows it."""

import re
from urllib.parse import urlencode

from blackjack.web.console import screens
from blackjack.web.console.page import PAGES
from tests.free_bets import grants
from tests.support.endpoint import Endpoint
from tests.tournaments import cup

screens.load()

MARK = "x-mark"
MARKUP = f"\"'><{MARK}>{{{{7*7}}}}"
SESSION_PAGES = {"sign_in", "sign_out", "pick_zone"}
FORMS = [name for name, page in PAGES.items() if "POST" in page.methods and name not in SESSION_PAGES]
# These must work without the archive.
CORE_PAGES = (
    "overview",
    "player",
    "round",
    "tables",
    "table",
    "games",
    "game",
    "developers",
    "wallet",
    "tournaments",
    "tournament",
    "entry",
    "new_tournament",
    "grant_free_bets",
    "revoke_free_bets",
)


class Scene:
    """`url` is that of a `receiver`."""

    def __init__(self, operator, url, has_archive=True):
        self.operator, tags = operator, {"metadata": {"note": MARKUP}}
        ann, url = operator.acting_for("ann"), f"{url}/<{MARK}>"
        operator.post("games", id="main", name=MARKUP, ruleset="classic", currency="PLAY", **tags).ok()
        operator.transfer("ann", "in", 500, **tags).ok()

        operator.stack("TS 6H", dealer="TD 9C", player="ann")
        lost = ann.play_out(ann.post("rounds", game="main", amount=1000, deal=True, **tags).ok())["id"]
        operator.post(f"rounds/{lost}/adjustments", reference="a", player="ann", amount=1, reason=MARKUP).ok()
        void = ann.post("rounds", amount=1000).ok()["id"]
        operator.post(f"rounds/{void}/void", reason=MARKUP).ok()

        cup.create(operator, name=MARKUP, game="cups")
        for player in ("ann", "bob"):
            entry = cup.join(operator.acting_for(player), display_name=MARKUP).ok()["entry"]["id"]
        for_chips = cup.play(operator, "ann", 1000)["id"]
        operator.post("tournaments/cup/disqualify", player="bob", reason=MARKUP).ok()
        for player in ("ann", "bob"):
            grants.grant(operator, f"for-{player}", player, game="main", promotion="welcome").ok()
        free = grants.play_free(operator, reference="for-ann")["id"]

        table = operator.post("tables", game="main", name=MARKUP, turn_seconds=600, private=True, **tags).ok()
        for player in ("ann", "bob"):
            operator.acting_for(player).post(
                "tables/join", code=table["invite_code"], display_name=MARKUP
            ).ok()
        table = table["id"]
        operator.post(f"tables/{table}/kick", player="bob", ban=True).ok()
        operator.stack("TS 6H", dealer="TD 9C", table=table)
        open_round = ann.post("rounds", table=table, amount=1000, deal=True).ok()["id"]
        operator.post("players/bob/suspend", reason=MARKUP).ok()
        operator.post("players/bob/exclude", until="2099-01-01", reason=MARKUP).ok()
        operator.post("wallets", currency="GEMS", url=url).ok()
        webhook = (
            operator.post("webhooks", url=url, types=["book.rewound"]).ok()["id"] if has_archive else "wh_0"
        )
        operator.post("maintenance", message=MARKUP).ok()

        self._ids = {
            "/players/": ["ann", "bob"],
            "/rounds/": [lost, void, for_chips, free, open_round],
            "/promotions/tournaments/": ["cup"],
            "/promotions/entries/": [entry],
            "/tables/": [table],
            "/games/": ["main"],
            "/developers/keys/": [operator.post("keys", name=MARK, scopes=["read"]).ok()["id"]],
            "/developers/webhooks/": [webhook],
            "/developers/wallets/": ["GEMS"],
        }
        self._reads = ["players/ann", "players/bob", f"rounds/{open_round}", f"tables/{table}", "games"]
        self._reads += ["tournaments", "tournaments/cup/standings", "players/ann/free-bets"]
        self._reads += ["maintenance", "wallets", "tables"] + ["webhooks"] * has_archive

    def paths_of(self, name):
        rule = PAGES[name].rule
        query = {"kick": "?player=ann", "lift-ban": "?player=bob", "search": "?q=ann"}
        path = f"/console{rule}{query.get(rule.rpartition('/')[2], '')}"
        if name == "revoke_free_bets":
            return [f"{path.replace('<id>', 'ann')}?reference=for-ann"]
        if "<" not in rule:
            return [path]
        start = rule.partition("<")[0]
        assert start in self._ids, f"Give the scene something for {rule} to show."
        return [re.sub("<.*>", id, path) for id in self._ids[start]]

    def paths(self, names=PAGES):
        return [(name, path) for name in names for path in self.paths_of(name)]

    def state(self):
        """What any form of the console would change."""
        keys = [(key["id"], key["revoked_at"]) for key in self.operator.get("keys").ok()["data"]]
        return keys, [_lasting(self.operator.get(path).ok()) for path in self._reads]


def _lasting(view):
    """The view without what changes by itself.

    A webhook moves through the feed. A deadline counts down, and is extended if the worker stalls, which
    also raises the round's version.
    """
    if isinstance(view, list):
        return [_lasting(each) for each in view]
    if not isinstance(view, dict):
        return view
    passing = ("deadline", "version") if "hands" in view else ("after",)
    return {name: _lasting(value) for name, value in view.items() if name not in passing}


def receiver():
    """It stands for the operator's webhook and wallet."""
    return Endpoint(lambda call: (200, b'{"balance":0}'))


def post(staff, path, **fields):
    return staff.request("POST", path, urlencode(fields, doseq=True))


def csrf_token_of(staff):
    return staff.open("time-zone").fields["csrf_token"]


def has_markup(page):
    """Whether `MARKUP` became a tag, left the quotes of an attribute, or was run as a template."""
    return page.headers.get_content_type() == "text/html" and bool(
        re.search(f"<{MARK}|\"'>|&gt;49", page.html)
    )


def faults_without_archive(scene, staff):
    """The pages that neither work nor say that it is the archive that they lack."""
    pages = [(name, staff.open(path)) for name, path in scene.paths()]
    return [
        (page.path, page.status, page.text[-200:])
        for name, page in pages
        if page.status != 200 and (name in CORE_PAGES or "archive database" not in page.text)
    ]

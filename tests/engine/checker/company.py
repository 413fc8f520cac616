"""Bots, and those whom the operator has kicked."""

from tests.engine.checker.verdict import require

BOTS_WAIT_MS = 60_000


class WatchedCompany:
    """`checker` knows the seats, the wallets and the round."""

    def __init__(self, checker, most_seats):
        self.checker, self.most_seats = checker, most_seats
        self.bets, self.kicked = {}, set()
        """What each bot bets, and who has been kicked and still sits."""
        self.are_bots_stalled = False
        self.alone_since = None
        self.dealt_in = set()
        """Who had a stake in a dealt round before this request."""

    def refusal(self, entry):
        if entry["refused"] == "table_full":
            require(len(self.checker.seats) == self.most_seats, "a table is full when every seat is taken")
            is_spare = self.bets.keys() - self.dealt_in
            require(entry["verb"] == "seat bot" or not is_spare, "a person replaces a bot", is_spare)

    def request(self, entry):
        verb, player, checker = entry["verb"], entry["player"], self.checker
        if verb == "seat bot":
            self.bets[player] = entry["amount"] or self.bets.get(player) or checker.rules["min_bet"]
            if checker.seats.keys() <= self.bets.keys() and player not in checker.seats:
                self.alone_since = entry["now"]
        elif verb == "kick":
            self.kicked.add(player)
            role = "bot" if player in self.bets else "player"
            role = "banker" if checker.round and player == checker.round.banker else role
            checker.reached[f"{role} kicked in {checker.phase if checker.round else 'no round'}"] += 1
        elif player in self.kicked and verb in ("join", "quit"):
            checker.reached[f"{verb} after a kick"] += 1
        elif player in self.bets:
            self._bots_move(entry)

    def _bots_move(self, entry):
        verb, bet, reached = entry["verb"], self.bets[entry["player"]], self.checker.reached
        first = entry["events"][0]
        require(verb in ("bet", "deal", "insure", "act", "leave"), "a bot opens no round and never quits")
        reached[f"bot {verb}"] += 1
        if verb == "bet":
            (amount,) = [each["amount"] for each in first["bets"]]
            is_right = amount == bet or (amount < bet and "bank_cannot_cover" in entry["refusals"])
            require(is_right and not first["side_bets"], "a bot bets its amount", first)
            reached["bot bet less"] += amount < bet
        elif verb == "deal":
            require("bank_cannot_cover" in entry["refusals"], "a bot bets its amount")
        elif verb == "insure":
            require(first["side_bets"] == [], "a bot declines insurance")
        elif verb == "act":
            acted = next(event for event in entry["events"] if event["type"] == "hand.acted")
            require(acted["action"] == entry["choices"][0], "a bot plays its first choice", acted)
            reached["bot banked"] += acted["hand"] == "dealer"

    def timeout(self, player):
        if player in self.bets:
            require(self.are_bots_stalled, "a bot moves before its time is up", player)
            self.checker.reached["bot timed out"] += 1

    def outcome(self, entry):
        """Once the request's money has moved, and before the checker has taken in the new seats."""
        seats, round = entry["table"]["players"], entry["table"]["round"]
        has_person = any(not seat["bot"] for seat in seats)
        for event in entry["events"]:
            if event["type"] == "player.left":
                self._departure(event, entry, has_person)
        is_dealt = round and round["status"] in ("insurance", "playing", "banker")
        self.dealt_in = {each["player"] for each in (round["dealer"], *round["hands"])} if is_dealt else set()
        awaited = {each["player"] for each in round["waiting_on"]} if round else set()
        require(self.kicked <= self.dealt_in, "the kicked keep a seat only for a dealt round", self.kicked)
        require(self.kicked.isdisjoint(awaited), "nobody waits for the kicked", awaited)
        for seat in seats:
            player = seat["player"]
            require(seat["bot"] == (player in self.bets), "a bot's seat says so", seat)
            require(seat["leaving"] or player not in self.kicked, "a kick is not undone", seat)
            if seat["bot"] and not has_person and player not in self.dealt_in:
                is_new = self.alone_since is not None and entry["now"] - self.alone_since < BOTS_WAIT_MS
                require(is_new, "bots leave when no person is seated", seat)
        if has_person:
            self.alone_since = None

    def _departure(self, event, entry, has_person):
        player, reason, checker = event["player"], event["reason"], self.checker
        checker.reached[f"{'bot' if event['bot'] else 'person'} left as {reason}"] += 1
        require((reason == "kicked") == (player in self.kicked), "a kick is given as the reason", event)
        if reason == "replaced":
            is_needed = entry["verb"] == "join" and len(checker.seats) == self.most_seats
            require(is_needed and event["bot"], "only a bot is replaced, by a person at a full table")
            require(player not in self.dealt_in, "a bot with a stake in a dealt round keeps its seat")
        if bet := self.bets.pop(player, None):
            require(reason not in ("quit", "away"), "a bot never quits", event)
            if reason == "left":
                causes = {
                    "funds": checker.wallets[player] < bet,
                    "its limit": checker.protection.remaining_limit(player, entry["now"]) < bet,
                    "a suspension": player in checker.suspended,
                    "company": not has_person,
                }
                require(any(causes.values()), "a bot leaves only for cause", event)
                checker.reached.update(f"bot left for {cause}" for cause in causes if causes[cause])
        self.kicked.discard(player)

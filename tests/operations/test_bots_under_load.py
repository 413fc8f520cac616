"""Bots on a real worker whose hints and odds another operator has brought to a halt."""

from concurrent.futures import ThreadPoolExecutor

from tests.http.test_hint_secrecy import hint_for, nothing_new_is_worked_out
from tests.operations.rig import Rig
from tests.support.redis_servers import Standalone
from tests.tables.evening import add_bot, bet, round_when, set_table


def test_a_bot_plays_on_while_another_operators_hints_and_odds_wait(tmp_path):
    with Rig(Standalone(tmp_path)) as rig, ThreadPoolExecutor(3) as crowd:
        (ann,), (stranger, _) = rig.players("ann"), rig.new_operator()
        table = set_table(rig.operator, ann, ruleset="friends", bank="house")
        add_bot(rig.operator, table).ok()
        rig.operator.stack("2S 3H", dealer="TD 7C", draws="4D TS", table=table["id"])

        stranger.post("rulesets", id="one-deck", rules={"decks": 1}).ok()
        # One question of each kind starts the child processes, so that they can be stopped.
        stranger.get("rulesets/classic/odds").ok()
        for ruleset in ("classic", "friends"):
            hint_for(stranger, f"first-{ruleset}", ruleset)()
        questions = [hint_for(stranger, ruleset, ruleset) for ruleset in ("one-deck", "friends")]
        questions.append(lambda: stranger.get("rulesets/one-deck/odds"))

        with nothing_new_is_worked_out(rig.server):
            for question in questions:
                crowd.submit(question)
            bet(ann, table, deal=True).ok()
            (hand,) = round_when(ann, table, "settled")["hands"]
        assert (hand["cards"], hand["result"]["outcome"]) == (["2S", "3H", "4D", "TS"], "win")

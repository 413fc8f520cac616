"""An entrant's export and erasure."""

from tests.archive.feed import feed_of
from tests.archive.tournaments.past import archive_and_trim, findings
from tests.tournaments import cup

ID, NAME, REASON = "zelda-7741", "Princess Zelda", "Shares a castle with Link."


def enter_and_disqualify(operator):
    cup.create(operator, "ann")
    cup.join(operator.acting_for(ID), display_name=NAME).ok(201)
    for player in (ID, "ann"):
        cup.play(operator, player, 1000)
    operator.post("tournaments/cup/disqualify", player=ID, reason=REASON).ok()


def test_the_export_has_their_entries_and_keeps_the_reason_from_them(site):
    operator = site.operator
    enter_and_disqualify(operator)
    cup.end(operator)
    site.archive()
    entry, export = cup.entry_of(operator.acting_for(ID)), operator.get(f"players/{ID}/export").ok()
    assert (export["tournament_entries"], export["display_names"]) == ([entry | {"reason": None}], [NAME])
    assert [each["tournament"] for each in export["rounds"]] == ["cup"]
    assert [each["type"] for each in export["events"]] == ["tournament.joined", "tournament.disqualified"]
    assert REASON not in str(export)
    full = operator.get(f"players/{ID}/export", full="true").ok()
    assert full["tournament_entries"] == [entry | {"reason": REASON}]


def test_nothing_names_them_afterwards_even_in_rows_that_were_set_aside(site):
    operator = site.operator
    enter_and_disqualify(operator)
    site.archive()
    operator.delete(f"players/{ID}").refused("player_in_play")
    backup = site.back_up_redis()
    cup.end(operator)
    site.archive()
    site.restore_redis(backup)
    site.archive()
    assert site.count("set_aside_tournament_entries") == 2
    cup.end(operator)
    alias = operator.delete(f"players/{ID}").ok(202)["alias"]
    archive_and_trim(site)

    stored = str(site.back_up_database()) + str(site.back_up_redis()) + str(feed_of(operator))
    assert [text for text in (ID, NAME, REASON) if text in stored] == []
    rows = cup.standings(operator, "player", "display_name", "reason", "chips", unranked="true")
    assert rows == [("ann", "Ann", None, 11_000), (alias, None, None, 11_000)]
    assert cup.entry_of(operator.acting_for(ID)) is None
    assert findings(site) == []

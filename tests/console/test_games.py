"""The Games screen, and the pause. Results are checked through the API."""

import pytest
from marshmallow import fields

from blackjack.web.console.screens.games.option_kinds import Pick
from blackjack.web.console.screens.games.options import RULE_OPTIONS
from blackjack.web.schemas.play.rules import RuleOptions
from tests.console.staff import signed_in
from tests.support.redis_process import wait_until

EVERY_OPTION_CHANGED = {
    "decks": 2,
    "blackjack_pays": [6, 4],
    "insurance_pays": None,
    "surrender": "early_no_ace",
    "dealer_hits_soft_17": True,
    "dealer_peeks": False,
    "original_bets_only": True,
    "charlie": 7,
    "double_on": "9-11",
    "double_after_hit": True,
    "double_for_less": True,
    "double_split_aces": True,
    "split_by": "rank",
    "max_split_hands": 4,
    "resplit_aces": True,
    "hit_split_aces": True,
    "max_boxes": 2,
    "hide_first_card": True,
    "banker_decides": True,
    "rounding": "down",
    "cut_card": 50,
    "min_bet": 1250,
    "max_bet": 10**12,
    "bet_step": 10,
    "max_side_bet": 1001,
    "chips": [1250, 10, 100_000],
    "side_bets": {"perfect_pairs": {"mixed": 6, "perfect": 25}},
    "rake": {"basis_points": 1005, "cap": 7},
}


def create(operator, **fields):
    game = {"id": "vip", "name": "VIP", "ruleset": "classic", "currency": "PLAY"}
    return operator.post("games", **game | fields).ok(201)


def vip(operator):
    return operator.get("games/vip").ok()


def leaves(schema, prefix=""):
    for name, field in schema.fields.items():
        if isinstance(field, fields.Nested):
            yield from leaves(field.schema, f"{prefix}{name}-")
        else:
            yield prefix + name, field


def test_every_option_of_the_api_has_a_field_with_all_its_choices(staff):
    of_the_api = dict(leaves(RuleOptions()))
    assert {option.name for option in RULE_OPTIONS} == of_the_api.keys()
    html = staff.open("games/-/new").ok().html
    for option in RULE_OPTIONS:
        assert f'name="{option.name}"' in html
        if isinstance(option, Pick):
            field = of_the_api[option.name]
            assert [*option.choices] == getattr(field, "choices", None) or [*option.choices] == [
                *range(field.least, field.most + 1)
            ]
            assert (option.empty is not None) == (option.name in RuleOptions.keeps_null)


def test_a_game_is_created_after_its_exact_edges_are_shown(staff, operator):
    typed = {"name": "<b>VIP</b>", "id": "vip", "currency": "gold", "min_bet": "5", "blackjack_pays": "6:5"}
    review = staff.open("games/-/new").send(**typed, **{"side_bets-pair-pair": "11"}).ok()
    operator.get("games/vip").refused("not_found")
    page = review.send().ok()
    game = vip(operator)
    assert (game["name"], game["currency"], game["rules"]["min_bet"]) == ("<b>VIP</b>", "GOLD", 500)
    assert set(game["overridden"]) == {"min_bet", "blackjack_pays", "side_bets"}
    odds = operator.get(f"rulesets/{game['ruleset']}/odds").ok()
    for shown in (review, page):
        assert f"Main bet {odds['house_edge']:.3%}" in shown.text
        assert f"Pair bet {odds['side_bets']['pair']['house_edge']:.3%}" in shown.text
        assert "Insurance 7.395%" in shown.text
        assert "<b>" not in shown.html
    assert "has been created" in review.send().ok().text
    taken = staff.open("games/-/new").send(**typed | {"name": "Other"}).send()
    assert (taken.status, taken.fields["name"]) == (409, ["Other"])
    assert "already has this id" in taken.text


@pytest.mark.parametrize("units_per_chip", [1, 3, 7, 100, 1000, 1024, 2**39, 10**12])
def test_saving_an_untouched_form_changes_nothing(staff, operator, units_per_chip):
    rules = EVERY_OPTION_CHANGED | {"units_per_chip": units_per_chip}
    game = create(operator, name=" V\nIP ", rules=rules, hints=False, metadata={"team": "ops"})
    form = staff.open("games/vip/edit").ok()
    assert "nothing was saved" in form.send().ok().text
    assert vip(operator) == game
    form.send(hints="y").send().ok()
    assert [vip(operator)[name] for name in ("name", "rules", "hints")] == [game["name"], game["rules"], True]


def test_every_option_can_be_set_and_an_earlier_version_brought_back(staff, operator):
    first = create(operator)
    wanted = create(operator, id="model", rules=EVERY_OPTION_CHANGED)["rules"]
    typed = staff.open("games/model/edit").fields
    rules = {option.name: typed.get(option.name) for option in RULE_OPTIONS}
    page = staff.open("games/vip/edit").send(**rules).ok().send().ok()
    assert vip(operator)["rules"] == wanted
    assert "Rake: none → 10.05%" in page.text
    staff.open(next(link for link in page.links if "from=1" in link)).send().send().ok()
    assert (vip(operator)["version"], vip(operator)["rules"]) == (3, first["rules"])


def test_a_new_size_of_chip_is_reviewed_in_units(staff, operator):
    create(operator)
    create(operator, id="other", name="Other")
    review = staff.open("games/vip/edit").send(units_per_chip="1000").ok()
    assert "Minimum bet: 1 PLAY (100 in units) → 1 PLAY (1000 in units)" in review.text
    assert "In “Other” a PLAY chip is 100 units" in review.text


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ({"max_bet": "1,000"}, "can be read two ways"),
        ({"max_bet": "0.5"}, "cannot be less than the minimum"),
        ({"min_bet": "1.5"}, "a multiple of the step"),
        ({"min_bet": "0"}, "Give from 0.01 PLAY to"),
        ({"min_bet": ""}, "Fill this in"),
        ({"chips": "1,5,10"}, "Put a space after each comma"),
        ({"chips": "1, 1"}, "different chips"),
        ({"chips": "0, 1"}, "different chips"),
        ({"blackjack_pays": "1 to 2"}, "such as 3 to 2"),
        ({"blackjack_pays": "4 to 3"}, "a fraction of a unit"),
        ({"surrender": "early"}, "Untick “Dealer peeks"),
        ({"original_bets_only": "y"}, "With a peek"),
        ({"double_split_aces": "y"}, "“Hit split aces”"),
        ({"cut_card": "300"}, "Use at most 234"),
        ({"units_per_chip": "0"}, "Give from 1 to"),
        ({"rake-cap": "5"}, "percentage too"),
        ({"rake-basis_points": "101"}, "Give from 0.01% to 100%"),
        ({"side_bets-pair-pair": "0"}, "Give from 1 to 1 to"),
        ({"side_bets-pair-pair": "11", "max_side_bet": "0"}, "maximum side bet cannot be less"),
    ],
)
def test_a_refusal_is_in_plain_words_and_keeps_what_was_typed(staff, operator, typed, advice):
    create(operator)
    page = staff.open("games/vip/edit").send(**typed)
    assert (page.status, advice in page.text, "_" in page.text) == (422, True, False), page.text
    assert {name: page.fields[name][0] for name in typed} == typed
    assert "is-invalid" in page.html
    assert vip(operator)["version"] == 1


@pytest.mark.parametrize(
    "typed", [{"blackjack_pays": "2 to 1"}, {"insurance_pays": "3 to 1"}, {"side_bets-pair-pair": "20"}]
)
def test_a_live_game_gives_players_the_edge_only_on_purpose(live_operator, typed):
    create(live_operator, currency="GOLD")
    review = signed_in(live_operator).open("games/vip/edit").send(**typed).ok()
    assert "Favours the player" in review.text
    refused = review.send()
    assert (refused.status, vip(live_operator)["version"]) == (422, 1)
    assert "tick the box" in refused.text
    assert "allow_player_edge" not in refused.text
    refused.send().send(confirmed_player_edge="y").ok()
    assert vip(live_operator)["version"] == 2


@pytest.mark.parametrize("has_reviewed", [False, True])
def test_the_second_editor_is_told_and_keeps_what_they_typed(staff, operator, has_reviewed):
    create(operator)
    typed = {"max_bet": "300", "name": "Mine"}
    second = signed_in(operator, name="Eli").open("games/vip/edit")
    second = second.send(**typed).ok() if has_reviewed else second
    staff.open("games/vip/edit").send(max_bet="200", min_bet="2", hints=None).send().ok()
    told = second.send(**typed)
    assert (told.status, vip(operator)["version"]) == (409, 2)
    assert "most recently by Dana" in told.text
    assert "Maximum bet: 1,000 PLAY → 200 PLAY" in told.text
    assert [told.fields.get(name) for name in ("max_bet", "name", "min_bet", "hints")] == [
        ["300"],
        ["Mine"],
        ["2"],
        None,
    ]
    page = told.send().ok().send().ok()
    game = vip(operator)
    assert (game["rules"]["min_bet"], game["rules"]["max_bet"], game["hints"]) == (200, 30_000, False)
    assert "Version 3 by Eli" in page.text


def test_a_double_click_is_no_conflict(staff, operator):
    create(operator)
    review = staff.open("games/vip/edit").send(max_bet="200")
    assert all("Saved." in review.send().ok().text for _ in range(2))
    assert vip(operator)["version"] == 2


def test_versions_come_in_pages_with_what_each_changed(staff, operator):
    create(operator)
    for number in range(2, 14):
        operator.patch("games/vip", rules={"max_bet": number * 100}).ok()
    page = staff.open("games/vip").ok()
    assert "3 PLAY → 4 PLAY" in page.text
    rest = staff.open(next(link for link in page.links if "cursor=" in link)).ok()
    assert "2 PLAY → 3 PLAY" in rest.text
    assert "Created" in rest.text


def test_observed_edge_is_beside_the_exact_one(staff, operator):
    create(operator)
    ann = operator.token_for("ann")
    for _ in range(3):
        ann.play_out(ann.post("rounds", game="vip", amount=100, deal=True).ok())

    def rows():
        return operator.get("reports/edge", game="vip").ok()["data"]

    wait_until(lambda: rows() and rows()[0]["rounds"] == 3, "the rounds to be counted")
    text = staff.open("games/vip").ok().text
    assert "Present rules 3 3 PLAY" in text
    assert f"{rows()[0]['observed_edge']:.3%}" in text
    assert "0.457% Too few rounds to tell" in text


def test_a_game_is_disabled_and_enabled_only_by_those_who_may(staff, operator):
    create(operator)
    reader = signed_in(operator, scopes=["read"])
    assert not [link for link in reader.open("games/vip").ok().links if link.endswith(("edit", "disable"))]
    assert reader.open("games/vip/disable").status == 403
    for verb, enabled in (("disable", False), ("enable", True)):
        staff.open(f"games/vip/{verb}").send().ok()
        assert vip(operator)["enabled"] is enabled


def test_play_is_paused_and_resumed(staff, operator):
    staff.open("time-zone").send(zone="Asia/Kathmandu")
    assert staff.open("games/-/pause").send(until="2001-01-01T12:00").send().status == 422
    question = staff.open("games/-/pause").send(message="<i>Soon</i>", until="2999-01-01T12:00").ok()
    assert not operator.get("maintenance").ok()["paused"]
    assert "Players are told: <i>Soon</i>" in question.send().ok().text
    pause = operator.get("maintenance").ok()
    assert pause["until"].startswith("2999-01-01T06:15:00")
    staff.open("games/-/pause").send().send().ok()
    assert operator.get("maintenance").ok() == pause
    staff.open("games/-/resume").send().ok()
    assert not operator.get("maintenance").ok()["paused"]

"""Inside an operator's page, on another site."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.clients.browser.conftest import OPERATORS_PAGE, table_of
from tests.clients.browser.player import Player

ADD_FRAME = """([src, top]) => document.body.appendChild(Object.assign(
    document.createElement("iframe"), { src, width: 800, height: 450, style: `margin-top: ${top}px` }))"""
COUNT_READS = """() => {
  Object.assign(window, { messages: 0, reads: 0 });
  addEventListener("message", () => setTimeout(() => messages++));
  const send = fetch;
  window.fetch = (...request) => (reads += request[0].endsWith("/me"), send(...request));
}"""
EXPIRED = {"code": "token_expired", "detail": "This token has expired."}


class Parent:
    def __init__(self, page, link, operator):
        self.page, self.link, self.operator = page, link, operator

    def address(self, player, fragment="", **terms):
        return f"{self.link}#token={self.operator.token_for(player, **terms).secret}{fragment}"

    def frame(self, player, fragment="", below=0, **terms):
        element = self.page.evaluate_handle(ADD_FRAME, [self.address(player, fragment, **terms), below])
        return Player(element.as_element().content_frame())

    def give_token(self, player, fragment="", **terms):
        address = self.address(player, fragment, **terms)
        self.page.locator("iframe").evaluate("(frame, src) => { frame.src = src }", address)
        return address.partition("token=")[2]

    def types_heard(self):
        return self.page.evaluate("heard.map(({ type }) => type)")

    def sends(self, type):
        self.page.evaluate("(type) => frames[0].postMessage({ type }, '*')", type)

    def has_heard_all_from(self, player):
        """Messages arrive in order, so none that the frame sent earlier is still on its way."""
        count = self.types_heard().count("last")
        player.page.evaluate("parent.postMessage({ type: 'last' }, '*')")
        self.hears("last", count + 1)

    def hears(self, type, count=1):
        enough = "([type, count]) => heard.filter((each) => each.type === type).length >= count"
        self.page.wait_for_function(enough, arg=[type, count])
        return [message for message in self.page.evaluate("heard") if message["type"] == type]


@pytest.fixture
def parent(visit, site, printed_link, printed_key):
    return Parent(visit(site).page, printed_link, printed_key)


@pytest.fixture
def names():
    """The demo has one operator, so each test has players of its own."""
    return uuid4().hex, uuid4().hex


def reload(player):
    with player.page.expect_navigation():
        player.page.evaluate("setTimeout(() => location.reload())")


def refuse_as_expired(parent):
    parent.page.route("**/v1/**", lambda route: route.fulfill(status=401, json=EXPIRED))


def test_a_round_in_a_frame_is_told_to_the_parent(parent, demo, printed_key, names):
    printed_key.stack("TS 9H", dealer="TD 7C", player=names[0])
    ann = parent.frame(names[0])
    ann.bet(10)
    ann.press("Deal", "Stand")
    ann.is_told("You win 10.")
    (round,) = printed_key.get("rounds", player=names[0]).ok()["data"]
    about = {"player": names[0], "round": round["id"], "table": None, "currency": "PLAY", "net": 1000}
    assert parent.hears("round.ended") == [
        {"origin": demo.url, "source": "blackjack", "type": "round.ended", **about}
    ]


def test_a_parent_that_is_not_allowed_neither_hears_nor_is_heard(visit, site, server, operator):
    def without_its_policy(route):
        route.fulfill(body=route.fetch().body(), content_type="text/html")

    page = visit(site).page
    page.route("**/play", without_its_policy)
    operator.stack("AS KH", dealer="TD 7C", player="ann")
    stranger = Parent(page, f"{server.url}/play", operator)
    ann = stranger.frame("ann")
    ann.bet(10)
    ann.press("Deal")
    ann.is_told("You win 15.")
    stranger.has_heard_all_from(ann)
    assert stranger.types_heard() == ["last"]

    ann.page.evaluate(COUNT_READS)
    stranger.sends("refresh")
    ann.page.wait_for_function("() => messages === 1")
    assert ann.page.evaluate("reads") == 0


def test_the_players_turn_takes_neither_the_keyboard_nor_the_scroll_from_the_parent(
    parent, printed_key, names
):
    table = table_of(printed_key, names[1], names[0], ruleset="classic", bank="house")
    other = printed_key.acting_for(names[1])
    printed_key.stack("TC 9C", "TS TH", dealer="TD 7C", table=table)
    round = other.post("rounds", table=table, amount=100, deal=True).ok()
    ann = parent.frame(names[0], f"&table={table}", below=2000)
    ann.bet(10, "your box 1")
    ann.press("Deal")
    # The button that had the focus has gone, so the next one is due to take it.
    expect(ann.hand("your box 1")).to_be_visible()

    chat = parent.page.get_by_label("Chat")
    chat.click()
    parent.page.evaluate("scrollTo(0, 0)")
    other.act(round, "stand").ok()
    expect(ann.button("Hit")).to_be_enabled()
    assert parent.page.evaluate("scrollY") == 0
    parent.page.keyboard.type("back in a bit")
    expect(chat).to_have_value("back in a bit")
    ann.is_told("Your turn: 20")


def test_a_new_token_changes_nothing_else_unless_it_is_anothers(parent, printed_key, names):
    printed_key.transfer(names[0], "in", 5000, currency="GEMS").ok()
    table = table_of(printed_key, names[0], ruleset="classic", bank="house", currency="GEMS")
    ann = parent.frame(names[0], f"&table={table}&currency=GEMS")
    ann.press("Start the round")
    ann.choose_chip(25)
    ann.press("Rules")
    # The address ends as it began, so it is a sign only once the new token has been taken from it.
    with parent.page.expect_request("**/me/access"):
        token = parent.give_token(names[0])
    ann.page.wait_for_function(f"() => location.hash === '#table={table}&currency=GEMS'")
    ann.press("Close")
    with parent.page.expect_request("**/bet") as request:
        ann.spot("your box 1").click()
    assert request.value.headers["authorization"] == f"Bearer {token}"
    ann.sees_balance("25")

    parent.give_token(names[1])
    ann.sees_balance("1,000")
    ann.sees_bet("0")


def test_the_parent_is_warned_before_the_token_expires(parent, names):
    parent.page.clock.install()
    ann = parent.frame(names[0], expires_in=3600)
    ann.sees_bet("0")
    parent.hears("ready")
    assert parent.types_heard() == ["ready"]
    parent.page.clock.fast_forward("59:00")
    (warning,) = parent.hears("token.expiring")
    assert (warning["player"], "expires_at" in warning) == (names[0], True)


def test_two_frames_in_one_tab_keep_a_player_each(parent, printed_key, names):
    table = table_of(printed_key)
    ann = parent.frame(names[0])
    ann.sees_bet("0")
    parent.frame(names[1]).sees_bet("0")
    reload(ann)
    ann.sees_bet("0")
    ann.page.evaluate(f"location.hash = 'table={table}'")
    ann.sit_down("Ann")
    assert [seat["player"] for seat in printed_key.get(f"tables/{table}").ok()["players"]] == [names[0]]


def test_going_back_does_not_bring_back_the_player_before(parent, printed_key, names):
    printed_key.transfer(names[1], "in", 5000).ok()
    player = parent.frame(names[0])
    player.sees_balance("1,000")
    parent.give_token(names[1])
    player.sees_balance("1,050")
    player.page.evaluate("new Promise((done) => { onpopstate = () => done(); history.back() })")
    reload(player)
    player.sees_balance("1,050")


def test_a_token_that_is_no_token_signs_the_player_before_out(play):
    ann = play()
    ann.sees_balance("1,000")
    ann.page.evaluate("location.hash = 'token='")
    expect(ann.alert).to_contain_text("That token is not valid")
    ann.page.reload()
    expect(ann.alert).to_contain_text("This table needs a player token")


def test_an_expired_token_is_put_down_only_to_the_player_whose_it_was(parent, names):
    ann = parent.frame(names[0])
    ann.sees_balance("1,000")
    refuse_as_expired(parent)
    reload(ann)
    parent.hears("token.expired")
    parent.give_token(names[1])
    assert [message["player"] for message in parent.hears("token.expired", 2)] == [names[0], None]


def test_a_first_token_that_came_too_late_is_replaced_at_its_table(parent, printed_key, names):
    table = table_of(printed_key, *names)
    refuse_as_expired(parent)
    ann = parent.frame(names[0], f"&table={table}")
    parent.hears("token.expired")
    parent.page.unroute_all(behavior="wait")
    parent.give_token(names[0])
    ann.is_told("You bank next.")


def test_the_parent_hears_that_the_table_is_ready_once(parent, names):
    ann = parent.frame(names[0])
    (ready,) = parent.hears("ready")
    assert (
        ready.items() >= {"player": names[0], "table": None, "ruleset": "classic", "currency": "PLAY"}.items()
    )
    ann.sees_balance("1,000")


def test_a_round_that_ended_while_the_frame_reloaded_is_told_once(parent, printed_key, names):
    printed_key.stack("TS 9H", dealer="TD 7C", player=names[0])
    ann = parent.frame(names[0])
    ann.bet(10)
    ann.press("Deal")
    ann.is_told("Your turn")
    (round,) = printed_key.get("rounds", player=names[0]).ok()["data"]
    printed_key.post(f"rounds/{round['id']}/finish").ok()
    reload(ann)
    parent.hears("round.ended")
    reload(ann)
    ann.is_told("You win 10.")
    parent.has_heard_all_from(ann)
    assert [(each["round"], each["net"]) for each in parent.hears("round.ended")] == [(round["id"], 1000)]


def test_a_tables_round_that_ended_in_the_middle_of_a_reload_is_told_though_the_next_has_opened(
    parent, printed_key, names
):
    table, playing = table_of(printed_key, names[0], bank="house"), printed_key.acting_for(names[0])
    printed_key.stack("TS 9H", dealer="TD 7C", table=table)
    round = playing.post("rounds", table=table, amount=1000, deal=True).ok()
    ann = parent.frame(names[0], f"&table={table}")
    ann.is_told("Your turn")

    def play_on_while_it_loads(route):
        playing.act(round, "stand").ok()
        playing.post("rounds", table=table).ok()
        route.continue_()

    parent.page.route("**/v1/me/access", play_on_while_it_loads, times=1)
    reload(ann)
    assert [(each["round"], each["net"]) for each in parent.hears("round.ended")] == [(round["id"], 1000)]


def test_a_round_that_ended_while_the_frame_was_replaced_is_told(
    visit, demo, printed_link, printed_key, names
):
    """This browser gives a frame storage only if its parent is of the same site."""

    def serve_the_parent(page):
        page.route("**/operator", lambda route: route.fulfill(body=OPERATORS_PAGE, content_type="text/html"))

    parent = Parent(visit(f"{demo.url}/operator", prepare=serve_the_parent).page, printed_link, printed_key)
    printed_key.stack("TS 9H", dealer="TD 7C", player=names[0])
    round = printed_key.acting_for(names[0]).post("rounds", amount=1000, deal=True).ok()
    parent.frame(names[0]).is_told("Your turn")
    parent.page.locator("iframe").evaluate("(frame) => frame.remove()")
    printed_key.post(f"rounds/{round['id']}/finish").ok()
    parent.frame(names[0])
    assert [(each["round"], each["net"]) for each in parent.hears("round.ended")] == [(round["id"], 1000)]


def test_a_deal_whose_answer_a_reload_cut_off_is_told(parent, printed_key, names):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    printed_key.stack("AS KH", dealer="TD 7C", player=names[0])
    ann = parent.frame(names[0])
    ann.bet(10)
    parent.page.route("**/v1/rounds", lose_the_answer)
    ann.press("Deal")
    expect(ann.alert).to_contain_text("The connection is lost.")
    reload(ann)
    assert [each["net"] for each in parent.hears("round.ended")] == [1500]
    parent.page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize("bank", ["house", "players"])
def test_a_ban_is_told_and_so_is_the_end_of_its_round(parent, printed_key, names, bank):
    """Where a player banks, the round goes on after the ban."""
    seated = [names[1], names[0]] if bank == "players" else [names[0]]
    table = table_of(printed_key, *seated, bank=bank)
    printed_key.stack("TS 9H", dealer="TD 7C", table=table)
    round = printed_key.acting_for(names[0]).post("rounds", table=table, amount=1000, deal=True).ok()
    parent.page.clock.install()
    ann = parent.frame(names[0], f"&table={table}")
    ann.is_told("Your turn")
    printed_key.post(f"tables/{table}/kick", player=names[0], ban=True).ok()
    assert [(each["table"], each["reason"]) for each in parent.hears("table.left")] == [(table, "banned")]
    if bank == "players":
        printed_key.acting_for(names[1]).act(round, "stand").ok()
        parent.page.clock.fast_forward(10_000)
    assert [(each["round"], each["net"]) for each in parent.hears("round.ended")] == [(round["id"], 1000)]


def test_a_lost_seat_is_told_with_its_reason_even_across_a_reload(parent, printed_key, names):
    table = table_of(printed_key, *names)
    ann = parent.frame(names[0], f"&table={table}")
    ann.press("Leave")
    ann.sit_down("Ann")

    def kick_while_it_loads(route):
        printed_key.post(f"tables/{table}/kick", player=names[0]).ok()
        route.continue_()

    parent.page.route("**/v1/me/access", kick_while_it_loads, times=1)
    reload(ann)
    assert [each["reason"] for each in parent.hears("table.left", 2)] == ["left", "kicked"]


def test_the_parent_can_open_its_shop_and_have_the_purchase_shown(parent, printed_key, names):
    printed_key.transfer(names[0], "out", 100_000).ok()
    ann = parent.frame(names[0])
    (broke,) = parent.hears("out_of_funds")
    assert (broke["currency"], broke["balance"], broke["short"]) == ("PLAY", 0, 100)
    with parent.page.expect_response("**/v1/me"):
        parent.sends("refresh")
    printed_key.transfer(names[0], "in", 500).ok()
    parent.sends("refresh")
    ann.sees_balance("5")
    ann.bet(25)
    assert [each["short"] for each in parent.hears("out_of_funds", 2)] == [100, 2000]


@pytest.mark.parametrize(
    ("code", "type"), [("token_expired", "token.expired"), ("unauthorized", "token.revoked")]
)
def test_a_parent_that_answers_with_the_same_token_is_not_asked_again(parent, names, code, type):
    ann = parent.frame(names[0])
    ann.sees_balance("1,000")
    parent.page.route(
        "**/v1/**", lambda route: route.fulfill(status=401, json={"code": code, "detail": "No."})
    )
    parent.sends("refresh")
    parent.hears(type)
    # The page sends several reads at once, and drops the rest when the first is refused.
    with parent.page.expect_response("**/v1/**"):
        parent.page.locator("iframe").evaluate("(frame) => { frame.src = frame.getAttribute('src') }")
    reload(ann)
    expect(ann.page.get_by_label("Player token")).to_be_visible()
    parent.has_heard_all_from(ann)
    assert parent.types_heard() == ["ready", type, "last"]


def test_revoked_tokens_are_told(parent, printed_key, names):
    parent.frame(names[0], f"&table={table_of(printed_key, *names)}").is_told("You bank next.")
    printed_key.delete(f"players/{names[0]}/tokens").ok()
    assert [each["player"] for each in parent.hears("token.revoked")] == [names[0]]

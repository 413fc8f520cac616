"""A rebuild restores grants of free bets, and gives back the bets of open rounds, never their stakes."""

from blackjack.archive import schema
from tests.archive.history import names_in_redis
from tests.archive.rebuild.losing import empty_redis, lose_and_rebuild, rebuild
from tests.archive.wallet_site import assert_nets, deliver
from tests.books.play import follow
from tests.free_bets.grants import give, grant, play_free, read, remaining, revoke
from tests.support.wallet import Wallet
from tests.wallets.gems import GEMS, START, until_made


def test_grants_come_back_as_they_were_and_ended_ones_stay_used(site):
    operator, ann = site.operator, site.operator.acting_for("ann")
    give(operator)
    give(operator, "spent", count=1)
    give(operator, "revoked")
    revoke(operator, "revoked").ok()
    operator.post("players/ann/limits", currency="PLAY", loss_per_day=5000).ok()
    play_free(operator, "AS KH", actions="")
    play_free(operator, "6S 5H", "double", "2S", reference="spent")
    paths = ("players/ann/free-bets", "reports/summary")
    before = [operator.get(path).ok() for path in paths], ann.get("me").ok()["limits"]

    assert lose_and_rebuild(site).restored["grants of free bets"] == 1

    assert ([operator.get(path).ok() for path in paths], ann.get("me").ok()["limits"]) == before
    assert "freebet:revoked" not in names_in_redis(site.redis, site.book, "freebet")
    assert grant(operator, "spent", count=1).ok(200)["status"] == "spent"
    ann.post("rounds", free_bet="revoked").refused("no_free_bets_left")
    assert play_free(operator)["you"]["balance"] == 101_500


def test_an_open_round_gives_back_its_free_bet_and_only_the_players_own_coins(site):
    operator, ann = site.operator, site.operator.acting_for("ann")
    give(operator)
    give(operator, "revoked")
    unpaid = play_free(operator, actions="")
    split = play_free(operator, "8S 8H", "split", "TS TH")
    of_revoked = play_free(operator, "8S 8H", "split", "TS TH", reference="revoked")
    revoke(operator, "revoked").ok()
    for _ in range(2):
        lose_and_rebuild(site)
        assert (remaining(ann), ann.balance()) == ({"welcome": 3}, (100_000, 0))
    ended = ann.get(f"rounds/{unpaid['id']}").ok()
    assert (ended["status"], ended["you"]["net"], ended["free_stake"]["given_back"]) == ("voided", 0, True)
    assert follow(operator, round=unpaid["id"]) == []
    for round, given_back in ((split, True), (of_revoked, False)):
        rows = [(row["kind"], row["amount"]) for row in follow(operator, round=round["id"])]
        assert rows == [("stake", 1000), ("refund", 1000)]
        ended = ann.get(f"rounds/{round['id']}").ok()
        assert (ended["you"]["net"], ended["free_stake"]["given_back"]) == (0, given_back)


def test_a_copy_that_counts_a_round_which_sql_never_got_is_counted_again(site):
    give(site.operator, count=1)
    empty_redis(site)
    with site.database.writing() as connection:
        changed_at = schema.free_bets.c.changed_at + 3_600_000
        connection.execute(schema.free_bets.update().values(used=1, cost=1000, changed_at=changed_at))
    rebuild(site)
    assert read(site.operator).items() >= {"remaining": 1, "cost": 0}.items()


def test_a_wallet_gets_back_only_what_was_debited_and_winnings_are_not_paid_twice(site):
    operator, ann = site.operator, site.operator.acting_for("ann")
    with Wallet(ann=START) as wallet:
        wallet.connect(operator, GEMS)
        give(operator, currency=GEMS)
        play_free(operator)
        unpaid = play_free(operator, actions="")
        split = play_free(operator, "8S 8H", "", "TS TH")
        until_made(lambda: ann.act(split, "split"))
        deliver(site)
        lose_and_rebuild(site)
        wallet.secret = operator.post(f"wallets/{GEMS}/rotate").ok()["secret"]
        deliver(site)
        assert_nets(wallet, ann=1000)
        assert {body["free_bet"] for body in wallet.bodies("credit")} == {"welcome"}
        closing = [body for body in wallet.in_effect("credit") if body["round"] == unpaid["id"]]
        assert [(body["amount"], body["closes_round"]) for body in closing] == [(0, True)]
    assert remaining(ann) == {"welcome": 2}


def test_a_currency_that_has_only_winnings_still_takes_no_wallet(site):
    give(site.operator, currency="GOLD")
    play_free(site.operator)
    lose_and_rebuild(site)
    with Wallet() as wallet:
        site.operator.post("wallets", currency="GOLD", url=wallet.url).refused("currency_in_use")

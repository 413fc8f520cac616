"""The audit finds a damaged game."""

from msgspec.structs import replace

from blackjack.engine.rules import Rules
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import Ruleset
from blackjack.store.snapshot import load
from tests.books.play import faults, play, seat
from tests.games.lobby import create, set_rules


def test_each_kind_of_damage_is_found(operator, redis, book):
    own = keys.ruleset(create(operator, rules={"decks": 8}).ok()["ruleset"])
    set_rules(operator, decks=4)
    round, table = play(operator, "ann", game="vip")["id"], seat(operator, game="vip")["id"]
    name, first = keys.game("vip"), keys.game_version("vip", 1)
    game = load(redis, book, [name]).game("vip")
    in_gold = codec.pack_document(replace(game, currency="GOLD"))
    assert faults(redis, book) == []
    for damaged, data, words in (
        (first, None, f"{first} is missing"),
        (first, b"\x01rot", f"{first} is cut short"),
        (own, None, f"{own} is missing"),
        (own, codec.pack_document(Ruleset(Rules())), f"{own} does not have the rules that it was made with"),
        (name, None, f"round:{round} is of the game vip, which is missing or damaged"),
        (
            name,
            codec.pack_document(replace(game, hints=False)),
            f"{name} is not the same as its latest version",
        ),
        (name, in_gold, f"round:{round} has another currency or bank than the game vip"),
        (name, in_gold, f"table:{table} has another currency or bank than the game vip"),
    ):
        key = book.key(damaged)
        sound = redis.call("GET", key)
        redis.call(*(("SET", key, data) if data else ("DEL", key)))
        assert words in faults(redis, book)
        redis.call("SET", key, sound)

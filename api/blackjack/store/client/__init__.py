"""How the service talks to Redis, in any set-up. Nothing here knows the game."""

from redis.exceptions import ResponseError

from blackjack.store.client.commands import Redis, Script
from blackjack.store.client.errors import ReplyLost, Unavailable
from blackjack.store.client.subscriber import Subscriber
from blackjack.store.client.url import Node

__all__ = ["Node", "Redis", "ReplyLost", "ResponseError", "Script", "Subscriber", "Unavailable"]

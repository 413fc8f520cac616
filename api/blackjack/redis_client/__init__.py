"""How the service talks to Redis, in any set-up. Nothing here knows the game."""

from redis.exceptions import ResponseError

from blackjack.redis_client.commands import Redis, Script
from blackjack.redis_client.link import DiskFailed, Full, ReplyLost, Unavailable, Unconfirmed
from blackjack.redis_client.subscriber import Subscriber
from blackjack.redis_client.url import Node

__all__ = [
    "DiskFailed",
    "Full",
    "Node",
    "Redis",
    "ReplyLost",
    "ResponseError",
    "Script",
    "Subscriber",
    "Unavailable",
    "Unconfirmed",
]

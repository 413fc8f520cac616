"""Decides which addresses may be called, so that an operator's URL cannot reach our private network."""

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TypeAlias

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from blackjack.engine.refusal import Flaw, invalid
from blackjack.settings import Network

Address: TypeAlias = IPv4Address | IPv6Address

LONGEST_URL = 2000
RULE = "Calls go only by HTTPS to public addresses, or to the networks in BLACKJACK_OUTBOUND_ALLOW."

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# `is_global` passes each of these, in some releases of Python or in all.
_NOT_PUBLIC = (
    ip_network("168.63.129.16/32"),  # Azure's host agent.
    ip_network("192.0.0.0/24"),
    ip_network("192.88.99.0/24"),
    ip_network("224.0.0.0/4"),
    ip_network("2001::/23"),
    ip_network("2002::/16"),  # 6to4, which can wrap any IPv4 address.
    ip_network("3fff::/20"),
)
_LOOPBACK = (ip_address("127.0.0.1"), ip_address("::1"))
_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z_][a-z0-9_-]{0,62}\.?")
"""Its last label begins with no digit, since resolvers read 0x7f.1 and 2130706433 as addresses."""


def may_dial(address: Address, allowed: Sequence[Network], *, tls: bool) -> bool:
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return any(address in network for network in allowed) or (tls and _is_public(address))


def _is_public(address: Address) -> bool:
    if address in _NAT64:
        address = IPv4Address(address.packed[-4:])
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not any(address in network for network in _NOT_PUBLIC)


def address_in(host: str) -> Address | None:
    """None if it is a name."""
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


def check_url(url: str, allowed: Sequence[Network]) -> None:
    """Refuses a request's `url` if it plainly cannot pass. What a name stands for is judged at each dial."""
    if fault := _fault_of(url, allowed):
        raise invalid([Flaw("/url", f"{fault} {RULE}")])


def _fault_of(url: str, allowed: Sequence[Network]) -> str | None:
    if len(url) > LONGEST_URL or not re.fullmatch(r"[!-~]+", url) or "\\" in url:
        return f"Must be at most {LONGEST_URL} ASCII characters, with no space or backslash."
    try:
        parts = parse_url(url)
    except LocationParseError:
        return "Must be a URL with a valid host and port."
    if parts.scheme not in ("http", "https") or not parts.host:
        return "Must begin with https:// and a host."
    if "@" in re.split("[/?#]", url)[2]:
        return "Must hold no user name or password."
    if parts.fragment is not None:
        return "Must have no # part."
    address = address_in(parts.host)
    if parts.port == 0 or "%" in parts.host or not (address or _NAME.fullmatch(parts.host)):
        return "Must be a URL with a valid host and port."
    tls = parts.scheme == "https"
    if address or f".{parts.host}".removesuffix(".").endswith(".localhost"):
        passes = any(may_dial(each, allowed, tls=tls) for each in ([address] if address else _LOOPBACK))
    else:
        passes = tls or not all(network.is_loopback for network in allowed)
    if passes:
        return None
    return "This host is not public." if tls else "This host may not be called by plain HTTP."

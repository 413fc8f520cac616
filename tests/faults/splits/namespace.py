"""A network of a run's own, with nothing in it but loopback, and dropping packets there."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache
from ipaddress import IPv4Address
from pathlib import Path

from tests.support.redis_process import HOST

NOBODY = 65534
_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])
_MARK, _NETWORK = "FAULTS_NAMESPACE", Path("/proc/self/ns/net")

# Classic BPF, since small kernels lack tc's `drop` action. Offsets count from the Ethernet header.
_LOAD_WORD, _LOAD_HALF, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x28, 0x15, 0x06
_SOURCE, _DESTINATION = (_LOAD_WORD, 26), (_LOAD_WORD, 30)
_SOURCE_PORT, _DESTINATION_PORT = (_LOAD_HALF, 34), (_LOAD_HALF, 36)
_DROP, _TRY_NEXT_FILTER = 2, 2**32 - 1


def inside(command):
    """The command in new namespaces. Every process in them ends when it does, and they with the last."""
    # Not as root, which PostgreSQL refuses.
    user, group = os.geteuid() or NOBODY, os.getegid() or NOBODY
    prepare = f'export PATH="$PATH:/usr/sbin:/sbin" {_MARK}="$(readlink {_NETWORK})"; ip link set lo up'
    return [
        *("unshare", f"--map-user={user}", f"--map-group={group}", "--keep-caps"),
        *("--net", "--pid", "--mount-proc", "--kill-child"),
        # The shell stays, to reap orphans.
        *("sh", "-ec", f'{prepare}; "$@"; exit', "sh"),
        *command,
    ]


@cache
def why_unavailable():
    """None if this machine can split a network."""
    if missing := [name for name in ("unshare", "ip", "tc") if not shutil.which(name, path=_PATH)]:
        return f"Splits need Linux with util-linux and iproute2, and there is no {missing[0]} here."
    probe = subprocess.run(
        inside(["tc", "-batch", "-"]), input=_script([{_SOURCE: 0}]), capture_output=True, text=True
    )
    reason = " ".join(probe.stderr.split())
    return (
        f"Splits need namespaces with tc, which this machine refuses: {reason}" if probe.returncode else None
    )


@contextmanager
def split(one_side, other_side):
    """Loses every packet between the sides as it arrives, so neither is told.

    Each member has the `address` that it calls from, and the `ports` that it is called on.
    """
    if _MARK not in os.environ or os.environ[_MARK] != str(_NETWORK.readlink()):
        raise RuntimeError("The network is split only inside the harness's own namespace.")
    pairs = [pair for one in one_side for other in other_side for pair in ((one, other), (other, one))]
    packets = [each for caller, called in pairs for each in _packets_between(caller, called)]
    try:
        subprocess.run(["tc", "-batch", "-"], input=_script(packets), text=True, check=True)
        yield
    finally:
        subprocess.run(["tc", "qdisc", "del", "dev", "lo", "clsact"], check=True)


def _packets_between(caller, called):
    near, far = int(IPv4Address(caller.address)), int(IPv4Address(HOST))
    for port in called.ports:
        yield {_SOURCE: near, _DESTINATION: far, _DESTINATION_PORT: port}
        yield {_SOURCE: far, _DESTINATION: near, _SOURCE_PORT: port}


def _script(packets):
    filters = [f'filter add dev lo ingress protocol ip bpf da bytecode "{_drop(each)}"' for each in packets]
    return "\n".join(["qdisc add dev lo clsact", *filters, ""])


def _drop(fields):
    """The program that drops a packet if each field has its value."""
    steps = []
    for done, ((load, offset), value) in enumerate(fields.items(), 1):
        to_the_last_step = 2 * (len(fields) - done) + 1
        steps += [f"{load} 0 0 {offset}", f"{_JUMP_IF_EQUAL} 0 {to_the_last_step} {value}"]
    steps += [f"{_RETURN} 0 0 {_DROP}", f"{_RETURN} 0 0 {_TRY_NEXT_FILTER}"]
    return ",".join([str(len(steps)), *steps])

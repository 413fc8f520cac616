"""Programs from the system's apt sources, unpacked into a folder. Installing would take root."""

import fcntl
import shutil
import subprocess

from tests.support.postgres import CACHE


def unpacked(*names):
    """The folder that holds the first of these packages that apt has, and whatever it needs."""
    root = CACHE / names[0]
    CACHE.mkdir(exist_ok=True)
    with root.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (root / "complete").exists():
            _unpack_into(root, names)
    return root


def _unpack_into(root, names):
    shutil.rmtree(root, ignore_errors=True)
    apt = root / "apt"
    for name in ("lists", "archives"):
        (apt / name / "partial").mkdir(parents=True)
    options = [f"-oDir::State::Lists={apt}/lists", f"-oDir::Cache={apt}", "-oDebug::NoLocking=true"]

    apt_get = ["apt-get", "-qq", *options]
    subprocess.run([*apt_get, "update"], check=True, timeout=600)
    for name in names:
        download = [*apt_get, "install", "--download-only", "--no-install-recommends", name]
        if subprocess.run(download, check=name == names[-1], timeout=600).returncode == 0:
            break
    for package in (apt / "archives").glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
    shutil.rmtree(apt)
    (root / "complete").touch()

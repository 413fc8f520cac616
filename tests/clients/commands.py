"""Runs npm and the examples' commands in a copy of the checkout, so that they leave nothing in it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.manual import ROOT
from tests.support.server import clean_environment

CLIENT = "api/blackjack/web/static/client.js"


def shell(script, folder, **env):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=folder,
        env=clean_environment({"PATH": path, **env}),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_client_sources(root):
    """Copies all that `npm pack` needs."""
    shutil.copytree(ROOT / "clients", root / "clients", ignore=shutil.ignore_patterns("node_modules", "dist"))
    (root / CLIENT).parent.mkdir(parents=True)
    for file in (CLIENT, "openapi.yaml"):
        shutil.copy(ROOT / file, root / file)

"""The JavaScript client as a studio gets it: packed by npm, and installed far from the checkout."""

import json
import shutil
from pathlib import Path

import pytest

from tests.clients.commands import copy_client_sources, shell

PREAMBLE = """
import assert from "node:assert/strict";
import { Blackjack, NoAnswer, Refusal, checkShuffle, verify } from "blackjack-service-client";
import { asOperator, given, playOut, proxy, refusalOf, signIn, tokenFor, until, url } from "./support.js";
"""


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """A folder whose only dependency is the tarball."""
    checkout, app = tmp_path_factory.mktemp("checkout"), tmp_path_factory.mktemp("app")
    copy_client_sources(checkout)
    shell(f"npm install && npm pack --pack-destination {app}", checkout / "clients/js")
    (app / "package.json").write_text('{"type": "module"}')
    shell("npm install ./*.tgz", app)
    shutil.copy(Path(__file__).with_name("support.js"), app)
    (app / "tsc").symlink_to(checkout / "clients/js/node_modules/.bin/tsc")
    return app


@pytest.fixture
def node(app, server, operator):
    """Runs a script, which has its keyword arguments as `given`. Returns the JSON that it prints, if any."""

    def node(script, **given):
        (app / "script.js").write_text(PREAMBLE + script)
        (app / "given.json").write_text(json.dumps(given))
        output = shell("node --experimental-vm-modules script.js", app, URL=server.url, KEY=operator.secret)
        return json.loads(output or "null")

    return node

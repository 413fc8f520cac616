"""The example clients, generated and run with the commands that their page gives."""

import re
import shutil

import pytest

from tests.clients.commands import copy_client_sources, shell
from tests.store.golden.samples import CONTRACTS
from tests.support.manual import ROOT, shell_blocks
from tests.support.proxy import Proxy

CASTS = {"typescript": r"\bas \w|\bany\b|@ts-|\w![.,;)]", "python": r"\bcast\b|\bAny\b|type: ignore"}


@pytest.fixture(
    scope="module", params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in CASTS]
)
def example(request, tmp_path_factory):
    """Its folder, ready to run, and the command that runs it. Building the TypeScript checks its types."""
    return prepare(request.param, ROOT / "openapi.yaml", tmp_path_factory.mktemp(request.param))


def prepare(language, contract, root, program=None):
    generated = shutil.ignore_patterns("node_modules", "build", "blackjack*")
    shutil.copytree(ROOT / "examples", root / "examples", ignore=generated)
    if program:
        shutil.copy(program, root / "examples" / language)
    copy_client_sources(root)
    shutil.copy(contract, root)
    (block,) = (
        block for block in shell_blocks("docs/integrating/clients.md") if f"examples/{language}" in block
    )
    *preparation, start = block.splitlines()
    shell("\n".join(preparation), root)
    folder = root / "examples" / language
    if language == "python":
        shell("python -m mypy --strict --follow-imports=silent play.py", folder)
    return folder, start


def test_it_has_no_cast(example):
    folder, _ = example
    (source,) = folder.glob("play.*")
    assert not re.search(CASTS[folder.name], source.read_text())


@pytest.mark.parametrize("request_line", ["POST /v1/rounds HTTP", "/act HTTP"], ids=["a bet", "a hit"])
def test_it_plays_each_move_once_though_a_reply_is_lost(example, request_line, server, operator, ann, bob):
    folder, start = example
    operator.stack("5S 4H", dealer="TD 8C", draws="KD", player="ann")
    with Proxy(server.port) as proxy:
        proxy.drop_reply_to(request_line.encode())
        output = shell(start, folder, URL=f"http://127.0.0.1:{proxy.port}", KEY=operator.secret)
    assert proxy.dropped_replies == 1

    at_table, solo = operator.get("rounds").ok()["data"]
    assert [hand["cards"] for hand in solo["hands"]] == [["5S", "4H", "KD"]]
    assert "h1: hit\nh1 gets KD\nh1: stand\nann nets 1000\n" in output
    assert (at_table["status"], at_table["dealer"]["player"]) == ("settled", "ann")
    (his,) = (result["net"] for result in at_table["results"] if result["player"] == "bob")
    assert output.endswith(f"bob nets {his}\nann nets {-his}\n")
    assert (ann.balance(), bob.balance()) == ((101_000 - his, 0), (100_000 + his, 0))


@pytest.mark.parametrize("contract", CONTRACTS, ids=lambda file: file.parent.name)
def test_a_client_from_an_earlier_release_plays_both_games(contract, tmp_path, server, operator):
    # Today's example uses routes that those contracts lack, so this is the example of release 1.1.0.
    folder, start = prepare("python", contract, tmp_path, ROOT / "tests/clients/released/play.py")
    # Even money is on offer here, and must not trouble a client that has never heard of it.
    operator.stack("AS KH", dealer="7D AC", player="ann")
    output = shell(start, folder, URL=server.url, KEY=operator.secret)
    assert "ann nets 1500\nAnn banks" in output
    assert [round["status"] for round in operator.get("rounds").ok()["data"]] == ["settled", "settled"]

"""Reads the manual as its reader would: follows its links, and pastes its shell examples."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.server import clean_environment

ROOT = Path(__file__).parents[2]
DOCUMENTED_ADDRESS = "127.0.0.1:8000"
PAGES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]


def links_of(page):
    """The file and the anchor of each relative link."""
    source = ROOT / page
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", _prose(source)):
        name, _, anchor = target.partition("#")
        yield (source.parent / name if name else source).resolve(), anchor


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)$", _prose(path), re.MULTILINE)
    return set(map(anchor_of, headings))


def anchor_of(heading):
    return re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-")


def _prose(path):
    """Without the examples, in which a comment would pass for a heading."""
    return re.sub(r"^ *```.*?^ *```", "", path.read_text(), flags=re.DOTALL | re.MULTILINE)


def shell_blocks(page):
    """The `sh` blocks of a page, such as `README.md`. A `console` block is only to be read."""
    return re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def run_blocks(blocks, operator):
    """Runs them in one shell, at the operator's server and with its key in KEY. Returns each one's output."""
    if missing := [program for program in ("bash", "curl", "jq") if not shutil.which(program)]:
        pytest.skip(f"The manual's examples need {' and '.join(missing)}.")
    mark = "\n--- end of block ---\n"
    script = "".join(f"{block}printf -- '{mark}'\n" for block in blocks)
    shell = subprocess.run(
        [
            "bash",
            "-e",
            "-o",
            "pipefail",
            "-c",
            script.replace(DOCUMENTED_ADDRESS, f"127.0.0.1:{operator.port}"),
        ],
        env=clean_environment({"KEY": operator.secret}),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert shell.returncode == 0, shell.stdout + shell.stderr
    return shell.stdout.split(mark)[:-1]

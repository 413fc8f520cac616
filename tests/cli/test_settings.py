import subprocess
import sys
from pathlib import Path

import pytest

from blackjack.cli import COMMANDS
from blackjack.settings import BadSetting, Settings


def test_an_empty_variable_is_an_unset_one() -> None:
    assert Settings.from_environment(dict.fromkeys(Settings.variables().values(), " ")) == Settings()


def test_each_kind_of_value_is_read_as_people_type_it() -> None:
    settings = Settings.from_environment(
        {
            "REDIS_URL": "redis://:hunter2@cache\n",
            "BLACKJACK_CORS_ORIGINS": "https://A.example/, http://localhost:3000,",
            "BLACKJACK_WAIT_REPLICAS": " 2",
            "BLACKJACK_DEMO": "True",
        }
    )
    origins = ("https://a.example", "http://localhost:3000")
    assert settings == Settings("redis://:hunter2@cache", cors_origins=origins, wait_replicas=2, demo=True)
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("BLACKJACK_WAIT_REPLICAS", "-1"),
        ("BLACKJACK_WAIT_REPLICAS", "²"),
        ("BLACKJACK_WAIT_TIMEOUT_MS", "0"),
        ("BLACKJACK_REDIS_TIMEOUT_MS", "2s"),
        ("BLACKJACK_DEMO", "may\nbe"),
        ("BLACKJACK_CORS_ORIGINS", "a.example"),
        ("BLACKJACK_CORS_ORIGINS", "https://a.example/play"),
        ("BLACKJACK_CORS_ORIGINS", "https://*.example"),
        ("BLACKJACK_CORS_ORIGINS", ","),
        ("BLACKJACK_CORS_ORIGINS", "https://a\x1b.example"),
        ("BLACKJACK_DRAIN_SECONDS", "5s"),
        ("BLACKJACK_PROXIES", "10.0.0.1"),
        ("SCRIPT_NAME", "https://a.example/casino"),
        ("SCRIPT_NAME", "//a.example"),
        ("SCRIPT_NAME", "/casino/.."),
        ("BLACKJACK_OUTBOUND_ALLOW", "localhost"),
        ("BLACKJACK_OUTBOUND_ALLOW", "10.1.2.3/8"),
    ],
)
def test_a_bad_value_is_named_in_one_line(variable: str, value: str) -> None:
    with pytest.raises(BadSetting, match=rf"\A{variable} must be .+, not .+\Z"):
        Settings.from_environment({variable: value})


def test_every_setting_is_documented() -> None:
    page = (Path(__file__).parents[2] / "docs/operating/running.md").read_text()
    assert [name for name in Settings.variables().values() if f"| `{name}` |" not in page] == []


def test_help_lists_every_command_and_loads_none() -> None:
    command = [sys.executable, "-X", "importtime", "-m", "blackjack", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(f"\n  {name} " in result.stdout for name in COMMANDS)
    assert not {"gunicorn", "numpy", "redis", "ssl"} & set(result.stderr.split())

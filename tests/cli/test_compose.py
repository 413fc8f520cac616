"""The compose files pass on every setting, and start a Redis that is safe."""

import re

import pytest
import yaml

from blackjack.cli.commands.serve import serve
from blackjack.settings import Settings
from tests.support.manual import ROOT

# The files name the stores, publish the address themselves, and have no private Redis or parent process.
NOT_PASSED_ON = {"REDIS_URL", "BLACKJACK_DATABASE_URL", "BLACKJACK_BIND"}
NOT_PASSED_ON |= {"BLACKJACK_DATA_DIR", "BLACKJACK_EXIT_WITH_PARENT"}


def services(name):
    return yaml.safe_load((ROOT / name).read_text().replace(" !override", ""))["services"]


def test_every_setting_is_passed_on_and_keeps_the_images_default():
    variables = {*Settings.variables().values(), *(f"BLACKJACK_{flag.name.upper()}" for flag in serve.params)}
    in_the_image = dict(re.findall(r"(BLACKJACK_\w+)=(\S+)", (ROOT / "Dockerfile").read_text()))
    environment = services("docker-compose.yml")["api"]["environment"]
    assert {name: environment[name] for name in environment.keys() - NOT_PASSED_ON} == {
        name: f"${{{name}:-{in_the_image.get(name, '')}}}" for name in variables - NOT_PASSED_ON
    }


def test_the_replicated_file_changes_only_the_stores():
    api = services("docker-compose.replicated.yml")["api"]
    assert api["extends"] == {"file": "docker-compose.yml", "service": "api"}
    assert api["environment"].keys() == {"REDIS_URL", "BLACKJACK_DATABASE_URL"}


def test_a_stop_is_given_time_to_drain_and_then_to_finish_requests():
    assert services("docker-compose.yml")["api"]["stop_grace_period"] == "40s"


@pytest.mark.parametrize(
    ("file", "service"),
    [("docker-compose.yml", "redis"), *(("docker-compose.replicated.yml", f"redis-{n}") for n in (1, 2))],
)
def test_each_redis_has_a_memory_limit(file, service):
    redis = services(file)[service]
    assert "--maxmemory " in " ".join(redis["command"])
    assert "${REDIS_MAXMEMORY:-2gb}" in [*redis["command"], *redis.get("environment", {}).values()]

"""The Prometheus rules in monitoring/, checked by promtool and against the manual and a real server."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from blackjack.telemetry import metrics
from tests.operations.rig import METRICS_TOKEN
from tests.operations.test_metrics import page
from tests.support import debian
from tests.support.manual import anchor_of
from tests.support.redis_process import wait_until
from tests.support.server import Server

ROOT = Path(__file__).parents[2]
RUNBOOKS = "docs/operating/runbooks.md"
RULES_FILE = ROOT / "monitoring/alerts.yml"
RULES = {
    rule["alert"]: rule
    for group in yaml.safe_load(RULES_FILE.read_text())["groups"]
    for rule in group["rules"]
}

# For each alert, an hour of series on which it must stay quiet, and an hour at whose end it must be firing.
# `1+2x3` is promtool's way to write 1 3 5 7, with a value each minute.
CASES = {
    "ServerDown": {"up": ("1x30 0 1x28", "1x50 0x9")},
    "ServerErrors": {
        'requests_total{status="200"}': ("0+1000x60", "0+1000x60"),
        'requests_total{status="404"}': ("0+500x60", "0x60"),
        'requests_total{status="503"}': ("0+1x60", "0x45 50+50x14"),
    },
    "WorkersMissing": {"workers": ("4x20 8 4x10 3 4x26", "4x45 2x14")},
    "SweeperFailing": {"sweeper_failures_total": ("3x30 0x29", "3x55 4x4")},
    "UnreadableDocuments": {"unreadable_documents_total": ("3x60", "0x55 1x4")},
    "ChoresFailing": {"chore_failures_total": ("3x60", "0x55 1x4")},
    "ArchiveBehind": {"archive_lag_seconds": ("1x30 90 1x28", "1x50 61+60x9")},
    "ArchiverMissing": {"archivers": ("1x30 0 1x28", "1x50 0x9")},
    "ArchiveStopped": {"archive_stopped_books": ("0x60", "0x55 1x4")},
    "HotWindowShort": {"hot_window_seconds": ("0 259200x30 86400x28", "259200x50 7200x9")},
    "WebhooksFailing": {
        'webhooks{status="failing"}': ("2x30 5x29", "0x40 8x19"),
        'webhooks{status="active"}': ("0x30 50x29", "10x40 2x19"),
    },
    "WalletCallsFailing": {
        'wallet_calls_total{outcome="unknown"}': ("1x30 2x29", "0x40 1+1x19"),
        'wallet_calls_total{outcome="refused"}': ("0+9x60", "0x60"),
    },
    "WalletCallsWaiting": {"wallet_oldest_pending_seconds": ("0+60x4 0x55", "0x50 60+60x9")},
    "RedisNearlyFull": {"redis_memory_ratio": ("0.75x60", "0.5x50 0.85x9")},
    "RedisUnsafe": {"redis_unsafe_primaries": ("0x60", "0x55 1x4")},
    "RedisReplicasFewer": {"redis_replicas": ("0x10 2x20 1 2x27", "2x50 1x9")},
    "RedisReplicasLost": {"redis_replicas_lost": ("0x30 1 1 0x27", "0x50 1x9")},
}


@pytest.fixture(scope="module")
def promtool():
    """From PATH, or else from apt, where older releases have it in the package of Prometheus."""
    program = shutil.which("promtool")
    if not (program or shutil.which("apt-get")):
        pytest.fail("Put promtool on PATH: it comes with Prometheus.")
    program = program or debian.unpacked("promtool", "prometheus") / "usr/bin/promtool"

    def run(*args):
        result = subprocess.run([program, *args], capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


def series_of(name, values):
    metric, _, labels = name.removesuffix("}").partition("{")
    metric = metric if metric == "up" else f"blackjack_{metric}"
    return {"series": f'{metric}{{job="blackjack",instance="api-1",{labels}}}', "values": values}


def scenario(name, fires):
    firing = f'ALERTS{{alertname="Blackjack{name}",alertstate="firing"}}'
    question = f"count({firing})" if fires else f"count(count_over_time({firing}[1h]))"
    return {
        "name": f"{name} {'fires' if fires else 'stays quiet'}",
        "interval": "1m",
        "input_series": [series_of(series, values[fires]) for series, values in CASES[name].items()],
        "promql_expr_test": [{"expr": question, "eval_time": "1h", "exp_samples": [{"value": 1}] * fires}],
    }


def test_promtool_accepts_the_rules(promtool):
    assert f"{len(RULES)} rules found" in promtool("check", "rules", "--lint-fatal", RULES_FILE)


def test_each_alert_fires_when_it_should_and_only_then(promtool, tmp_path):
    assert {f"Blackjack{name}" for name in CASES} == set(RULES)
    tests = [scenario(name, fires) for name in CASES for fires in (False, True)]
    file = tmp_path / "tests.yml"
    file.write_text(yaml.safe_dump({"rule_files": [str(RULES_FILE)], "tests": tests}))
    promtool("test", "rules", file)


def test_each_alert_leads_to_the_one_runbook_that_names_it():
    _, *runbooks = (ROOT / RUNBOOKS).read_text().split("\n## ")
    named = [
        (alert, f"{RUNBOOKS}#{anchor_of(runbook.splitlines()[0])}")
        for runbook in runbooks
        for alert in re.findall(r"`(Blackjack\w+)`", runbook)
    ]
    assert sorted(named) == sorted((name, rule["annotations"]["runbook"]) for name, rule in RULES.items())


def metric_names():
    families = text_string_to_metric_families(metrics.as_text().decode())
    return {family.name + "_total" * (family.type == "counter") for family in families}


def test_each_metric_in_a_rule_exists():
    assert set(re.findall(r"blackjack_\w+", RULES_FILE.read_text())) <= metric_names()


def test_the_manual_lists_every_metric():
    manual = (ROOT / "docs/operating/production.md").read_text()
    table = manual.partition("| Subject | Metrics |\n")[2].partition("\n\n")[0]
    assert {f"blackjack_{name}" for name in re.findall(r"`(\w+)`", table)} == metric_names()


def test_an_archiver_is_counted_only_where_one_runs(redis_setup):
    env = {"BLACKJACK_METRICS_TOKEN": METRICS_TOKEN}
    with Server(redis_setup.service_url, workers=1, env=env) as without:
        assert "blackjack_archivers 0.0" in page(without.port)
    with Server(None, workers=2, env=env) as server:
        wait_until(lambda: "blackjack_archivers 1.0" in page(server.port), "the archiver to report", 90)

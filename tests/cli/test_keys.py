import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.cli.terminal import blackjack, call, is_running, private_redis_pid, refusal
from tests.support.server import Server


def test_keys_are_made_listed_and_revoked_with_no_server_running(tmp_path: Path) -> None:
    made = blackjack("keys", "create", "--operator", "acme", "--live", cwd=tmp_path)
    assert re.fullmatch(r"sk_live_\S+\n", made.stdout)
    secret = made.stdout.strip()

    listing = blackjack("keys", "list", cwd=tmp_path).stdout
    key_id, operator, hint, _, revoked = listing.splitlines()[1].split()
    assert (operator, hint, revoked) == ("acme", f"sk_live_...{secret[-4:]}", "-")
    assert secret not in listing

    assert blackjack("keys", "revoke", key_id, cwd=tmp_path).returncode == 0
    assert blackjack("keys", "list", cwd=tmp_path).stdout.endswith("Z\n")
    assert "no such key" in refusal(blackjack("keys", "revoke", "sk_test_unknown", cwd=tmp_path))
    assert "operator" in refusal(blackjack("keys", "create", "--operator", "two\nlines", cwd=tmp_path))
    assert not is_running(private_redis_pid(tmp_path / ".data"))


def test_a_key_has_a_name_and_scopes_and_is_the_only_operators(tmp_path: Path) -> None:
    def create(*options):
        return blackjack("keys", "create", *options, cwd=tmp_path)

    create("--operator", "acme")
    assert create("--name", "help desk", "--scope", "money", "--scope", "read").returncode == 0
    rows = [line.split(maxsplit=6) for line in blackjack("keys", "list", cwd=tmp_path).stdout.splitlines()]
    assert [(row[1], *row[5:]) for row in rows[1:]] == [
        ("acme", "all", "-"),
        ("acme", "read,money", "help desk"),
    ]

    assert "key's name" in refusal(create("--name", "two\nlines"))
    assert "'manage'" in create("--scope", "write").stderr
    create("--operator", "rival")
    assert "--operator" in create("--name", "whose").stderr


def test_a_key_made_beside_a_running_server_works_at_once(tmp_path: Path) -> None:
    with Server(None, 1, env={"BLACKJACK_DATA_DIR": str(tmp_path / ".data")}) as server:
        redis = private_redis_pid(tmp_path / ".data")
        key = blackjack("keys", "create", "--operator", "acme", cwd=tmp_path).stdout.strip()
        assert key.startswith("sk_test_")
        assert call(server, key, "/v1/me")[0] == 200
        assert is_running(redis)


def test_commands_run_at_once_share_one_store(tmp_path: Path) -> None:
    names = [f"studio-{number}" for number in range(4)]
    with ThreadPoolExecutor(len(names)) as pool:
        results = pool.map(lambda name: blackjack("keys", "create", "--operator", name, cwd=tmp_path), names)
    assert [result.returncode for result in results] == [0] * len(names)
    assert not is_running(private_redis_pid(tmp_path / ".data"))
    rows = blackjack("keys", "list", cwd=tmp_path).stdout.splitlines()[1:]
    assert sorted(row.split()[1] for row in rows) == names


def test_listing_in_the_wrong_folder_says_so_and_makes_no_store(tmp_path: Path) -> None:
    assert "There is no store in" in refusal(blackjack("keys", "list", cwd=tmp_path))
    assert not list(tmp_path.iterdir())


def test_a_key_can_expire(tmp_path: Path) -> None:
    def create(expiry):
        return blackjack("keys", "create", "--operator", "acme", "--expires-at", expiry, cwd=tmp_path)

    assert create("2999-01-31").returncode == 0
    assert "in the future" in refusal(create("2001-01-31"))
    assert "2030-01-31" in create("soon").stderr
    titles, row = map(str.split, blackjack("keys", "list", "--last-used", cwd=tmp_path).stdout.splitlines())
    assert (titles[-2:], row[-2:]) == (["EXPIRES", "USED"], ["2999-01-31T00:00:00Z", "-"])

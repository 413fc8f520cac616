import time

import msgspec
import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from blackjack.outbound.signing import MOST_RETIRED, Secrets
from blackjack.telemetry import logs

DAY_MS = 24 * 60 * 60 * 1000
BODY = '{"name":"Zoë"}'.encode()


def now_ms():
    return int(time.time() * 1000)


def verifies(secret, secrets, body=BODY):
    try:
        return bool(Webhook(secret).verify(body, secrets.headers("msg_1", BODY, now_ms())))
    except WebhookVerificationError:
        return False


def test_the_standards_library_verifies_a_signature():
    secrets = Secrets.new()
    assert verifies(secrets.current, secrets)
    assert not verifies(secrets.current, secrets, BODY + b" ")
    assert not verifies(Secrets.new().current, secrets)


@pytest.mark.parametrize(("ago_ms", "old_signs"), [(0, True), (DAY_MS - 600_000, True), (DAY_MS, False)])
def test_the_old_secret_signs_for_a_day_after_a_rotation(ago_ms, old_signs):
    old = Secrets.new()
    stored = msgspec.msgpack.encode(old.rotated(now_ms() - ago_ms))
    secrets = msgspec.msgpack.decode(stored, type=Secrets)
    assert secrets.current != old.current
    assert verifies(secrets.current, secrets)
    assert verifies(old.current, secrets) == old_signs


def test_a_repeated_rotation_keeps_the_secret_in_use_but_the_list_is_bounded():
    secrets = first = Secrets.new()
    for count in range(1, 50):
        secrets = secrets.rotated(now_ms())
        assert verifies(first.current, secrets) == (count <= MOST_RETIRED)
    assert len(secrets.retired) == MOST_RETIRED


def test_a_secret_stays_out_of_the_log(capfd):
    secrets = Secrets.new()
    logs.write(f'{{"player":"{secrets.current}","held":"{secrets}"}}\n'.encode())
    assert capfd.readouterr().err == '{"player":"whsec_[hidden]","held":"Secrets(…)"}\n'

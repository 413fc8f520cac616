"""The console with no archive. `make test-setups` repeats this on Sentinel, Cluster and the least ACL."""

from datetime import UTC, datetime, timedelta

from tests.console.staff import Staff, signed_in
from tests.console.walk import Scene, faults_without_archive, receiver
from tests.support.redis_process import wait_until


def test_every_page_works_or_says_that_it_needs_the_archive(operator):
    with receiver() as endpoint:
        assert faults_without_archive(Scene(operator, endpoint.url, False), signed_in(operator)) == []


def test_staff_sign_in_change_something_and_sign_out(operator):
    staff = Staff(operator.port).open("sign-in").send(key=operator.secret).staff
    staff.open("developers/keys/new").send(name="Sam", scopes=["read"]).ok()
    assert operator.get("keys").ok()["data"][0]["name"] == "Sam"
    assert not staff.open("sign-out").send().staff.is_signed_in


def test_a_session_ends_when_its_key_expires(operator):
    """A slow machine may not sign in before the key expires, so each try has longer."""
    for seconds in (2, 8, 32):
        expiry = datetime.now(UTC) + timedelta(seconds=seconds)
        made = operator.post("keys", scopes=["read"], expires_at=expiry.isoformat())
        staff = Staff(operator.port).open("sign-in").send(key=made.body.get("secret", "none")).staff
        if staff.is_signed_in:
            break
    else:
        raise AssertionError("The key never signed in.")
    wait_until(lambda: not staff.is_signed_in, "the session to end", 90)
    assert datetime.now(UTC) >= expiry - timedelta(milliseconds=1)

"""Listing rounds, and the paging that all lists share."""

from datetime import date, timedelta

import pytest


def ids(caller, path="rounds", **query):
    return [item["id"] for item in caller.get(path, **query).ok()["data"]]


def test_pages_are_newest_first_and_end_with_no_cursor(ann):
    made = [ann.post("rounds").ok()["id"] for _ in range(6)][::-1]
    first = ann.get("rounds", limit=3).ok()
    ann.post("rounds").ok()
    second = ann.get("rounds", limit=3, cursor=first["next_cursor"]).ok()
    assert [round["id"] for round in first["data"] + second["data"]] == made
    assert second["next_cursor"] is None


def test_an_app_resumes_from_its_open_rounds(operator, ann, bob):
    operator.stack("TS 6H", dealer="TD 9C", player="ann")
    playing = ann.post("rounds", amount=100, deal=True).ok()
    ended = operator.move(ann.post("rounds").ok(), "void").ok()
    bobs = bob.post("rounds").ok()

    (resumed,) = ann.get("rounds", status="open").ok()["data"]
    assert (resumed["id"], resumed["you"]) == (playing["id"], playing["you"])
    assert ids(ann, status="ended") == [ended["id"]]
    assert ids(operator) == [bobs["id"], ended["id"], playing["id"]]
    assert ids(operator, status="open") == [bobs["id"], playing["id"]]
    assert ids(operator, player="bob") == [bobs["id"]]
    ann.get("rounds", player="bob").refused("forbidden")


def test_since_and_until_are_both_included(ann):
    rounds = [ann.post("rounds").ok() for _ in range(3)]
    middle = rounds[1]["created_at"]
    same_instant = [round["id"] for round in rounds[::-1] if round["created_at"] == middle]
    assert ids(ann, since=middle, until=middle) == same_instant
    assert ids(ann, since=middle.replace("Z", "+00:00"), until=middle) == same_instant

    first, last = (date.fromisoformat(round["created_at"][:10]) for round in (rounds[0], rounds[-1]))
    assert len(ids(ann, since=first, until=last)) == 3
    assert ids(ann, until=first - timedelta(days=1)) == ids(ann, since=last + timedelta(days=1)) == []
    assert len(ids(ann, since="0001-01-01", until="9999-12-31")) == 3


def test_a_cursor_is_for_one_caller_and_one_list(operator, other_operator, ann, bob):
    for player in (ann, ann, other_operator.acting_for("ann")):
        player.post("rounds").ok()
    cursor = ann.get("rounds", limit=1).ok()["next_cursor"]
    forged = cursor[:-1] + ("0" if cursor[-1] != "0" else "1")

    ann.get("rounds", cursor=forged).invalid("/cursor")
    ann.get("rulesets", cursor=cursor).invalid("/cursor")
    for stranger in (bob, operator, other_operator.acting_for("ann")):
        stranger.get("rounds", cursor=cursor).invalid("/cursor")


@pytest.mark.parametrize(
    ("query", "pointer"),
    [
        ("limit=0", "/limit"),
        ("limit=201", "/limit"),
        ("limit=1.5", "/limit"),
        ("limit=%D9%A1", "/limit"),
        ("limit=1&limit=2", "/limit"),
        ("status=playing", "/status"),
        ("since=yesterday", "/since"),
        ("since=2030-02-30", "/since"),
        ("until=2030-01-01T10:00:00", "/until"),
        ("cursor=", "/cursor"),
        ("cursor=%ff%00", "/cursor"),
        ("stauts=open", "/stauts"),
    ],
)
def test_a_bad_query_is_refused_by_name(ann, query, pointer):
    ann.send("GET", f"rounds?{query}").invalid(pointer)

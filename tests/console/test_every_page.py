"""Walks every page of the console, by GET and by POST, as each kind of visitor."""

import re
from typing import get_args
from urllib.parse import parse_qs, quote, urlencode, urlsplit
from uuid import uuid4

import pytest
from werkzeug.routing import Map, Rule

from blackjack.store.format.records import Scope
from blackjack.store.keys import Book
from blackjack.web.console.page import PAGES
from blackjack.web.routes import all_routes
from tests.console.staff import Staff, signed_in
from tests.console.walk import (
    FORMS,
    MARK,
    MARKUP,
    SESSION_PAGES,
    Scene,
    csrf_token_of,
    has_markup,
    post,
    receiver,
)

SCOPES = set(get_args(Scope))
SCOPE_OF = {route.handler: route.contract.scope for route in all_routes()}
# Each scope alone, and all but each. `manage` includes `support`.
SCOPE_SETS = [
    *({each} for each in sorted(SCOPES)),
    *(SCOPES - {each} for each in sorted(SCOPES - {"support"})),
    SCOPES - {"support", "manage"},
]
RULES = Map([Rule(f"/console{page.rule}", endpoint=name) for name, page in PAGES.items()]).bind("localhost")


@pytest.fixture(scope="module")
def url():
    with receiver() as endpoint:
        yield endpoint.url


def set_scene(studio, url):
    name = uuid4().hex
    scene = Scene(studio.operator(name), url)
    scene.name = name
    studio.caught_up(Book.of(name, live=False))
    return scene


@pytest.fixture
def scene(studio, url):
    """The test must leave it as it was."""
    scene = set_scene(studio, url)
    before = scene.state()
    yield scene
    assert scene.state() == before


def allows(scopes, name):
    needed = SCOPE_OF.get(PAGES[name].calls)
    if needed and "read" not in scopes and name not in ("pause", "resume", "new_key", "revoke_key"):
        return False
    return needed is None or needed in scopes or (needed == "support" and "manage" in scopes)


def test_only_these_pages_need_no_scope_and_no_form_is_open_to_a_reader():
    assert {name for name, page in PAGES.items() if page.is_public} == {"sign_in"}
    assert {name for name in PAGES if allows((), name)} == {*SESSION_PAGES, "overview", "developers"}
    assert [name for name in FORMS if allows({"read"}, name)] == []


def test_with_no_session_every_page_leads_to_signing_in_and_then_back(scene):
    nobody = Staff(scene.operator.port)
    for name, path in scene.paths(PAGES.keys() - {"sign_in"}):
        page = nobody.open(path)
        assert parse_qs(urlsplit(page.path).query) == {"next": [path]}, name
        posted = post(nobody, path, csrf_token=page.fields["csrf_token"])
        assert urlsplit(page.path).path == urlsplit(posted.path).path == "/console/sign-in", name


@pytest.mark.parametrize("scopes", SCOPE_SETS, ids=lambda scopes: "+".join(sorted(scopes)))
def test_too_few_scopes_open_nothing_and_are_offered_nothing(scene, scopes):
    staff = signed_in(scene.operator, scopes=[*scopes])
    token, faults = csrf_token_of(staff), []
    for name, path in scene.paths():
        page = staff.open(path)
        if not allows(scopes, name):
            pages = [page, post(staff, path, csrf_token=token)] if name in FORMS else [page]
            faults += [(path, each.status) for each in pages if "needs the scope" not in each.text]
            faults += [(path, each.status) for each in pages if each.status != 403]
        elif page.status != 200:
            faults.append((path, page.status))
        else:
            linked = {
                RULES.match(urlsplit(link).path)[0] for link in page.links if link.startswith("/console")
            }
            faults += [(path, "links to", each) for each in linked if not allows(scopes, each)]
        if scopes.isdisjoint({"read", "keys", "play"}) and MARK in page.html:
            faults.append((path, "shows data"))
    assert faults == []


@pytest.mark.parametrize("stranger", ["another operator", "the other mode"])
def test_a_stranger_sees_and_changes_nothing(scene, studio, stranger):
    is_live = stranger == "the other mode"
    staff = signed_in(studio.operator(scene.name if is_live else uuid4().hex, live=is_live))
    owner, token, faults = signed_in(scene.operator), csrf_token_of(staff), []
    for name, path in scene.paths():
        page = staff.open(path)
        is_for_tests_only = is_live and name == "end_tournament"
        expected = 403 if is_for_tests_only else 404 if "<" in PAGES[name].rule else 200
        if MARK in page.html or page.status != expected:
            faults.append((path, page.status))
    for _, path in scene.paths(FORMS):
        page = post(staff, path, **owner.open(path).fields | {"csrf_token": token})
        if page.status >= 500:
            faults.append(("POST", path, page.status))
    assert faults == []


def test_no_form_is_taken_without_its_csrf_token(scene):
    staff, others = signed_in(scene.operator), csrf_token_of(signed_in(scene.operator))
    faults = []
    for _, path in scene.paths([*FORMS, *SESSION_PAGES]):
        form = staff.open(path)
        # A page with nothing to do for this thing, such as voiding a settled round, may send them back.
        if form.path == path:
            statuses = {form.send(csrf_token=token).status for token in (None, others)}
            faults += [(path, status) for status in statuses - {403}]
    assert faults == []
    assert staff.is_signed_in


def test_markup_in_names_reasons_and_metadata_stays_text(scene):
    staff = signed_in(scene.operator, name=MARKUP)
    assert [path for _, path in scene.paths() if has_markup(staff.open(path).ok())] == []
    staff = signed_in(scene.operator)
    showing = {name for name, path in scene.paths() if MARKUP in staff.open(path).text}
    assert showing >= {"player", "round", "tables", "table", "games", "game", "activity"}
    assert showing >= {"tournaments", "tournament", "entry", "player_tournaments", "cancel_tournament"}


@pytest.mark.parametrize("junk", [MARKUP, "9" * 30, "a\0\N{SNOWMAN}/.."], ids=["markup", "huge", "odd"])
def test_junk_in_any_path_filter_or_field_breaks_no_page(studio, url, junk):
    scene = set_scene(studio, url)
    staff, pages = signed_in(scene.operator), []
    for name in PAGES.keys() - {"sign_out"}:
        path = scene.paths_of(name)[-1]
        form, bare = staff.open(path), path.partition("?")[0]
        typed = form.fields.keys() - {"csrf_token", "idempotency_key"}
        if "<" in PAGES[name].rule:
            pages.append(staff.open("/console" + re.sub("<.*>", quote(junk, safe=""), PAGES[name].rule)))
        for field in {*typed, "cursor", "after", "step"} if name not in FORMS else ("player", "from", "game"):
            pages.append(staff.open(f"{bare}?{urlencode({field: junk})}"))
        if name in FORMS and typed != {"q"}:
            pages.append(form.send(**dict.fromkeys(typed, junk)))
    assert [(page.path, page.status) for page in pages if page.status >= 500 or has_markup(page)] == []

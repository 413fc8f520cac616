"""The overview, the reports and the activity, in a browser."""

import csv
import re
from decimal import Decimal

from playwright.sync_api import expect

from tests.clients.console.conftest import is_accessible


def test_the_overview_has_charts_and_what_is_open(console, busy_operator):
    page = console(busy_operator)
    open_tables = busy_operator.get("status").ok()["open_tables"]
    expect(page.locator(".tiles > div", has_text="Open tables").locator("dd")).to_have_text(str(open_tables))
    image = page.get_by_role("img", name="Rounds by hour")
    expect(image).to_have_js_property("complete", True)
    assert image.evaluate("image => image.naturalWidth") > 0
    is_accessible(page)


def test_a_newcomer_gets_first_steps(console, operator):
    page = console(operator)
    is_accessible(page)
    page.get_by_role("link", name="Create a game").click()
    expect(page.get_by_label("Currency")).to_be_visible()


def test_finance_gets_a_periods_revenue_as_a_file(console, busy_operator):
    page = console(busy_operator, "reports")
    page.get_by_role("link", name="Last month").click()
    page.wait_for_url(re.compile(r"since=(\d{4}-\d\d)-01&until=\1-(28|29|30|31)"))
    with page.expect_navigation():
        page.get_by_role("link", name="Last 7 days").click()
    page.get_by_label("Time zone", exact=True).select_option("America/Los_Angeles")
    page.get_by_label("Currency").fill("GOLD")
    with page.expect_navigation():
        page.get_by_role("button", name="Filter").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    with download.value.path().open(newline="") as file:
        rows = list(csv.DictReader(file))
    days = {name: page.locator(f"[name={name}]").input_value() for name in ("since", "until")}
    report = busy_operator.get("reports/revenue", tz="America/Los_Angeles", currency="GOLD", **days).ok()
    assert rows
    assert [(row["Period"], Decimal(row["Staked (chips)"]) * 100) for row in rows] == [
        (row["period"], row["staked"]) for row in report["data"]
    ]
    is_accessible(page)
    for name in ("Transfers", "Leaderboard", "Ledger"):
        page.get_by_role("navigation", name="Reports").get_by_role("link", name=name).click()
        expect(page.get_by_role("link", name=name).and_(page.locator(".active"))).to_be_visible()
        expect(page.get_by_role("link", name="Download CSV")).to_be_visible()
        is_accessible(page)


def test_the_activity_is_narrowed_to_one_players_transfers(console, busy_operator):
    page = console(busy_operator, "activity")
    is_accessible(page)
    page.get_by_label("What happened").select_option(label="Transfer made")
    page.get_by_label("About this player").fill(" farid ")
    page.keyboard.press("Enter")
    made = busy_operator.get("transfers", player="farid").ok()["data"]
    expect(page.locator(".events .sentence")).to_have_text([re.compile(each["reference"]) for each in made])

"""Whatever is wrong now, each with what to do about it."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from flask import url_for

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.display import duration, now, time_text
from blackjack.web.console.page import may_open
from blackjack.web.routes.maintenance import get_maintenance
from blackjack.web.routes.wallets import list_wallets
from blackjack.web.routes.webhooks import list_webhooks

LONGEST_USUAL_CALL = timedelta(seconds=30)
"""A busy wallet always has calls under way, so only one that has waited longer than this is a problem."""

_TELL = "Ask whoever runs the service to"
_ARCHIVE_STATUS = f"{_TELL} run “blackjack archive status”, which says why."
_MEANWHILE = "Play goes on, but reports and activity are missing or late."


class Problem(NamedTuple):
    what: str
    advice: str
    url: str | None = None
    button: str = ""


def problems(status: View) -> list[Problem]:
    found = [*_of_the_store(status), *_of_the_archive(status["archive"]), *_of_a_pause(), *_of_wallets()]
    found += _of_the_hot_window(status["hot_window_seconds"])
    if status["archive"]["state"] not in ("none", "unreachable"):
        found += _of_webhooks()
    return found


def _of_the_store(status: View) -> Iterator[Problem]:
    store = status["store"]
    if store["memory"] == "full":
        advice = f"Open rounds can be finished, and money withdrawn. {_TELL} give Redis more memory now."
        yield Problem("The store is full, so new rounds are refused.", advice)
    elif store["memory"] == "filling":
        advice = f"New rounds are refused once it is. {_TELL} give Redis more memory."
        yield Problem("The store is nearly full.", advice)
    if status["livemode"] and not store["durable"]:
        advice = f"{_TELL} look at its log, which names the setting of Redis to change."
        yield Problem("Live play is refused, because the store could lose it.", advice)
    if missing := store["replicas_missing"]:
        advice = (
            f"If another server fails, play could be lost. {_TELL} bring the replicas of Redis back. "
            "If one was removed on purpose, this notice goes after a day."
        )
        yield Problem(f"The store is missing {missing} of its standby copies.", advice)


def _of_the_archive(archive: View) -> Iterator[Problem]:
    if archive["state"] == "unreachable":
        advice = f"{_MEANWHILE} Webhooks wait too. {_TELL} bring the database back."
        yield Problem("The archive's database is not answering.", advice)
    elif archive["state"] == "stopped":
        yield Problem("The archive has stopped, and needs a person.", f"{_MEANWHILE} {_ARCHIVE_STATUS}")
    elif archive["state"] == "behind":
        minutes = archive["lag_seconds"] // 60
        what = f"The archive is {minutes:,} min behind." if minutes else "The archive is copying old history."
        yield Problem(what, f"{_MEANWHILE} It should catch up by itself. If not: {_ARCHIVE_STATUS}")


def _of_the_hot_window(seconds: int | None) -> Iterator[Problem]:
    if seconds is not None and timedelta(seconds=seconds) < timedelta(days=1):
        yield Problem(
            f"The store keeps only {duration(seconds)} of history, so a nightly backup is not enough.",
            f"Nothing is lost: older history is in the archive. {_TELL} check that its database is backed up "
            "continuously, or to let Redis keep more.",
        )


def _of_a_pause() -> Iterator[Problem]:
    pause = api.call(get_maintenance)
    if pause["paused"]:
        end = f"It resumes by itself at {time_text(pause['until'])}." if pause["until"] else None
        yield Problem(
            f"All play has been paused since {time_text(pause['since'])}.",
            end or "No round can start until someone who manages games resumes play.",
            _url("resume"),
            "Resume play",
        )


def _of_wallets() -> Iterator[Problem]:
    wallets = api.part(api.call, list_wallets)
    if wallets.why_missing:
        yield Problem("The wallets could not be checked.", wallets.why_missing)
    for wallet in wallets.data["data"] if wallets.data else ():
        currency, oldest = wallet["currency"], wallet["oldest_pending_at"]
        link = (_url("wallet", currency=currency), "See the wallet")
        if waiting_for := wallet["waiting_for"]:
            advice = (
                "It was restored from the archive, which keeps no secrets. Nobody can bet or be paid in "
                f"{currency} until you replace its {' and '.join(waiting_for)}."
            )
            yield Problem(f"The {currency} wallet is not being called.", advice, *link)
        elif wallet["paused"]:
            advice = "This is a detached copy of the data. If it should move money, set the wallet up again."
            yield Problem(f"The {currency} wallet is not being called.", advice, *link)
        elif oldest and now() - datetime.fromisoformat(oldest) > LONGEST_USUAL_CALL:
            yield Problem(
                f"The {currency} wallet has calls pending: {wallet['pending']:,}, since {time_text(oldest)}.",
                "Players may be waiting for winnings. The calls are sent again until your wallet takes them, "
                f"so ask your developers to mend it.{_last_error(wallet)}",
                *link,
            )


def _of_webhooks() -> Iterator[Problem]:
    webhooks = api.part(api.call, list_webhooks)
    if webhooks.why_missing:
        yield Problem("The webhooks could not be checked.", webhooks.why_missing)
    for webhook in webhooks.data["data"] if webhooks.data else ():
        if waiting_for := webhook["waiting_for"]:
            yield Problem(
                f"The webhook to {webhook['url']} is paused.",
                "It was restored from the archive, which keeps no secrets. "
                f"Its events wait until you replace its {' and '.join(waiting_for)}.",
                _url("webhook", id=webhook["id"]),
                "See the webhook",
            )
        elif webhook["status"] != "active":
            then = "resume it" if webhook["status"] == "paused" else "it will catch up by itself"
            mend = f"Ask your developers to mend its receiver, and then {then}.{_last_error(webhook)}"
            yield Problem(
                f"The webhook to {webhook['url']} is {webhook['status']}.",
                mend if webhook["last_error"] else "Its events wait until someone resumes it.",
                _url("webhook", id=webhook["id"]),
                "See the webhook",
            )


def _last_error(receiver: View) -> str:
    return f" Its last error: {receiver['last_error']}" if receiver["last_error"] else ""


def _url(page: str, **values: Any) -> str | None:
    return url_for(page, **values) if may_open(page) else None

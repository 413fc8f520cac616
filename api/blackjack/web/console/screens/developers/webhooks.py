"""A webhook's page, and all that can be done to a webhook."""

from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, IntegerField
from wtforms.validators import InputRequired, Optional

from blackjack.web.console import api
from blackjack.web.console.fields import TextField, choices_from
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.developers.parts import (
    OLD_SECRET_GOES_ON,
    Checkboxes,
    HeadersField,
    ReceiverForm,
    show_secret,
)
from blackjack.web.routes import webhooks
from blackjack.web.schemas.history.feed import FEED_SCHEMAS

_SECRET_IS_FOR = "Give it to your receiver, which checks each delivery's signature with it."


class WebhookForm(ReceiverForm):
    url = TextField("URL", [InputRequired()], description="Where events are sent. It starts with https://.")
    max_batch = IntegerField(
        "Most events in one delivery",
        [Optional()],
        description="Optional. Lower it if your receiver is slow.",
    )
    headers = HeadersField()
    remove_headers = BooleanField("Remove its secret headers")
    types = Checkboxes(
        "Events to send",
        choices=choices_from(dict.fromkeys(sorted(FEED_SCHEMAS), "")),
        description="Tick none to send them all, including any that later releases add.",
    )

    def settings(self) -> dict[str, Any]:
        return {"url": self.url.data, "types": self.types.data or None, "max_batch": self.max_batch.data}


class ResumeForm(Form):
    after = IntegerField(
        "Go on after event number",
        [Optional()],
        description="Leave this empty to go on from where it stopped. An earlier number sends events again, "
        "and a later one skips some. 0 sends all that are kept.",
    )


@page("/developers/webhooks/<id>", calls=webhooks.get_webhook)
def webhook(id: str) -> str:
    return render_template(
        "developers/webhook.html",
        webhook=api.call(webhooks.get_webhook, id),
        attempts=api.part(api.call, webhooks.list_webhook_attempts, id),
        test_form=Form(),
    )


@page("/developers/webhooks/new", calls=webhooks.create_webhook, methods=FORM)
def new_webhook() -> ResponseReturnValue:
    form = WebhookForm()
    form.describe_headers([])

    def do() -> str:
        made = api.call(webhooks.create_webhook, **form.settings(), headers=form.headers.given)
        return show_secret("The new webhook's secret", made["secret"], _SECRET_IS_FOR, _page_of(made["id"]))

    return run_form(
        form,
        do,
        title="New webhook",
        button="Create the webhook",
        back=url_for("developers"),
        says="Your server will be sent what happens from now on, signed and in order.",
        template="developers/form.html",
    )


@page("/developers/webhooks/<id>/edit", calls=webhooks.update_webhook, methods=FORM)
def edit_webhook(id: str) -> ResponseReturnValue:
    webhook = api.call(webhooks.get_webhook, id)
    form = WebhookForm(data=webhook if request.method == "GET" else None)
    form.describe_headers(webhook["header_names"])

    def do() -> ResponseReturnValue:
        headers = form.headers_for(webhook)
        if headers is None and "headers" in webhook["waiting_for"]:
            headers = {}
        api.call(
            webhooks.update_webhook, id, **form.settings(), **{} if headers is None else {"headers": headers}
        )
        return done("Saved the webhook.", _page_of(id))

    return run_form(
        form,
        do,
        title="Edit a webhook",
        button="Save",
        back=_page_of(id),
        says="Its secret headers were lost. Type them again, or save it without any."
        if "headers" in webhook["waiting_for"]
        else "It keeps its secret, and goes on from the last event that it delivered.",
        template="developers/form.html",
    )


@page("/developers/webhooks/<id>/test", calls=webhooks.send_webhook_test, methods=FORM)
def try_webhook(id: str) -> ResponseReturnValue:
    says = f"This sends one test event to {_url_of(id)}."

    def do() -> ResponseReturnValue:
        attempt = api.call(webhooks.send_webhook_test, id)
        if attempt["error"]:
            return done(f"The test failed. {attempt['error']}", _page_of(id), "danger")
        return done(f"Your receiver accepted the test, in {attempt['duration_ms']:,} ms.", _page_of(id))

    return run_form(Form(), do, title="Test a webhook", button="Send a test", back=_page_of(id), says=says)


@page("/developers/webhooks/<id>/pause", calls=webhooks.pause_webhook, methods=FORM)
def pause_webhook(id: str) -> ResponseReturnValue:
    says = f"This stops deliveries to {_url_of(id)}. Events wait until you resume it."

    def do() -> ResponseReturnValue:
        api.call(webhooks.pause_webhook, id)
        return done("Paused the webhook.", _page_of(id))

    return run_form(Form(), do, title="Pause a webhook", button="Pause", back=_page_of(id), says=says)


@page("/developers/webhooks/<id>/resume", calls=webhooks.resume_webhook, methods=FORM)
def resume_webhook(id: str) -> ResponseReturnValue:
    form, says = ResumeForm(), f"This sends the events that are waiting to {_url_of(id)} now."

    def do() -> ResponseReturnValue:
        api.call(webhooks.resume_webhook, id, after=form.after.data)
        return done("Resumed the webhook.", _page_of(id))

    return run_form(form, do, title="Resume a webhook", button="Resume", back=_page_of(id), says=says)


@page("/developers/webhooks/<id>/rotate", calls=webhooks.rotate_webhook_secret, methods=FORM)
def rotate_webhook(id: str) -> ResponseReturnValue:
    webhook = api.call(webhooks.get_webhook, id)
    then = "You will be shown it once." if "secret" in webhook["waiting_for"] else OLD_SECRET_GOES_ON
    says = f"This gives the webhook at {webhook['url']} a new secret. {then}"

    def do() -> str:
        secret = api.call(webhooks.rotate_webhook_secret, id)["secret"]
        return show_secret("The webhook's new secret", secret, _SECRET_IS_FOR, _page_of(id))

    title, button = "Replace a webhook's secret", "Replace the secret"
    return run_form(Form(), do, title=title, button=button, back=_page_of(id), says=says, is_final=True)


@page("/developers/webhooks/<id>/delete", calls=webhooks.delete_webhook, methods=FORM)
def delete_webhook(id: str) -> ResponseReturnValue:
    # A DELETE takes no idempotency key, so the second request of a double click finds the webhook gone.
    webhook = (api.call if request.method == "GET" else api.find)(webhooks.get_webhook, id)

    def do() -> ResponseReturnValue:
        api.find(webhooks.delete_webhook, id)
        return done("The webhook is gone, and nothing more is sent to it.", url_for("developers"))

    says = f"This deletes the webhook at {webhook['url']}. Waiting events are not sent." if webhook else ""
    title, button = "Delete a webhook", "Delete the webhook"
    return run_form(Form(), do, title=title, button=button, back=_page_of(id), says=says, is_final=True)


def _url_of(id: str) -> str:
    url: str = api.call(webhooks.get_webhook, id)["url"]
    return url


def _page_of(id: str) -> str:
    return url_for("webhook", id=id)

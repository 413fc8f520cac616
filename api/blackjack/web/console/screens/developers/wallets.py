"""An external wallet's page, and connecting, editing and replacing the secret of one."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField
from wtforms.validators import InputRequired

from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.fields import CurrencyField, TextField
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.developers.parts import (
    OLD_SECRET_GOES_ON,
    HeadersField,
    ReceiverForm,
    show_secret,
)
from blackjack.web.routes import wallets

_SECRET_IS_FOR = "Give it to your wallet, which checks each call's signature with it."


class WalletForm(ReceiverForm):
    currency = CurrencyField(
        "Currency", [InputRequired()], description="One that has never had a balance here, such as GEMS."
    )
    url = TextField(
        "URL", [InputRequired()], description="Each call adds its own name to this, as in URL/debit."
    )
    headers = HeadersField()
    remove_headers = BooleanField("Remove its secret headers")


@page("/developers/wallets/<currency>", calls=wallets.get_wallet)
def wallet(currency: str) -> str:
    return render_template("developers/wallet.html", wallet=api.call(wallets.get_wallet, currency))


@page("/developers/wallets/new", calls=wallets.set_wallet, methods=FORM)
def new_wallet() -> ResponseReturnValue:
    form = WalletForm()
    form.describe_headers([])

    def confirm() -> str:
        currency, url = form.currency.data or "", form.url.data
        # The API would move that wallet. At the same URL, this is the second request of a double click.
        if (existing := api.find(wallets.get_wallet, currency)) and existing["url"] != url:
            raise invalid([Flaw("/currency", f"{currency} has a wallet already. Edit it from its own page.")])
        return (
            f"All {currency} will be held by your wallet at {url}. "
            f"Players can never have a balance of {currency} here."
        )

    def do() -> ResponseReturnValue:
        return _saved(
            api.call(
                wallets.set_wallet,
                currency=form.currency.data,
                url=form.url.data,
                headers=form.headers.given or None,
            )
        )

    return run_form(
        form,
        do,
        title="Connect a wallet",
        button="Connect the wallet",
        back=url_for("developers"),
        says="Use this if your own server keeps a currency's balances. It is called for each stake and win.",
        confirm=confirm,
        is_final=True,
    )


@page("/developers/wallets/<currency>/edit", calls=wallets.set_wallet, methods=FORM)
def edit_wallet(currency: str) -> ResponseReturnValue:
    wallet = api.call(wallets.get_wallet, currency)
    form = WalletForm(data=wallet if request.method == "GET" else None)
    if "headers" not in wallet["waiting_for"]:
        form.describe_headers(wallet["header_names"])
    del form.currency

    def do() -> ResponseReturnValue:
        headers = form.headers_for(wallet)
        return _saved(api.call(wallets.set_wallet, currency=currency, url=form.url.data, headers=headers))

    says = "All calls will go to this URL, including those that are waiting."
    if "headers" in wallet["waiting_for"]:
        says += f" Its secret headers were lost, so type them again: {', '.join(wallet['header_names'])}."
    elif wallet["paused"] and not wallet["waiting_for"]:
        says += " The wallet will be called again, with a new secret that you are shown once."
    return run_form(
        form, do, title=f"Edit the {currency} wallet", button="Save", back=_page_of(currency), says=says
    )


@page("/developers/wallets/<currency>/rotate", calls=wallets.rotate_wallet_secret, methods=FORM)
def rotate_wallet(currency: str) -> ResponseReturnValue:
    wallet = api.call(wallets.get_wallet, currency)
    is_lost = "secret" in wallet["waiting_for"]
    then = (
        "You will be shown it once. Calls are signed with it from now on." if is_lost else OLD_SECRET_GOES_ON
    )
    return run_form(
        Form(),
        lambda: _saved(api.call(wallets.rotate_wallet_secret, currency)),
        title=f"Replace the {currency} wallet's secret",
        button="Replace the secret",
        back=_page_of(currency),
        says=f"This gives the wallet at {wallet['url']} a new secret. {then}",
        is_final=True,
    )


def _saved(wallet: View) -> ResponseReturnValue:
    currency = wallet["currency"]
    if "secret" in wallet:
        title = f"The {currency} wallet's secret"
        return show_secret(title, wallet["secret"], _SECRET_IS_FOR, _page_of(currency))
    return done(f"Saved the {currency} wallet.", _page_of(currency))


def _page_of(currency: str) -> str:
    return url_for("wallet", currency=currency)

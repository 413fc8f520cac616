"""The lists of webhooks, wallets and keys."""

from flask import render_template, request

from blackjack.web.console import api
from blackjack.web.console.page import page
from blackjack.web.console.screens.developers.keys import SCOPES, may_revoke, state_of
from blackjack.web.console.sentences import key_label
from blackjack.web.routes import keys, wallets, webhooks

KEYS_A_PAGE = 20


@page("/developers", calls=None)
def developers() -> str:
    """Shows each list that the visitor may read. Keys need a different scope from the other two."""
    parts = {}
    if api.may(keys.list_keys):
        parts["keys"] = api.part(
            api.call, keys.list_keys, limit=KEYS_A_PAGE, cursor=request.args.get("cursor")
        )
    if api.may(webhooks.list_webhooks):
        parts["webhooks"] = api.part(api.call, webhooks.list_webhooks)
    if api.may(wallets.list_wallets):
        parts["wallets"] = api.part(api.call, wallets.list_wallets)
    return render_template(
        "developers/developers.html",
        SCOPES=SCOPES,
        state_of=state_of,
        may_revoke=may_revoke,
        key_label=key_label,
        **parts,
    )

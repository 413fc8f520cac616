"""Granting the same free bets to a pasted list of players."""

import hashlib
import json
from typing import NamedTuple

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from wtforms import BooleanField, TextAreaField
from wtforms.validators import DataRequired, ValidationError

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.display import counted
from blackjack.web.console.fields import TextField
from blackjack.web.console.forms import run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.promotions.free_bets import WHAT_IT_IS, GrantForm
from blackjack.web.console.screens.promotions.pasted_ids import PastedIds, read_ids
from blackjack.web.responses import EXPECTED_ERRORS
from blackjack.web.routes import free_bets, players
from blackjack.web.schemas.names import PLAYER_ID

MOST_PLAYERS = 500
_REASONS = {
    "not_an_id": "Not a player's id",
    "unknown": "No player has this id",
    "has_it": "Already has this promotion",
    "player_excluded": "Excluded from play",
    "player_erasing": "Erased",
    "too_many_free_bets": "Has as many live grants as a player may",
}
"""Why a player is left out. The last three are codes with which the API refuses a grant."""


class ListGrantForm(GrantForm):
    promotion = TextField(
        "Promotion",
        [DataRequired("Give the promotion a label.")],
        description="A label such as spring-welcome, under which reports add up the cost. "
        "Anyone who already has free bets with this label is left out.",
    )
    players = TextAreaField(
        "Players' ids",
        description=f"Up to {MOST_PLAYERS} at a time, one on each line or with commas between. "
        "You can paste a spreadsheet's column. An id that is repeated counts once.",
        render_kw={"rows": 8, "spellcheck": "false", "autocapitalize": "off"},
    )
    include_new = BooleanField(
        "Also grant to ids that this service has never seen",
        description="For people who have not played yet. A heading or a mistyped id then counts too.",
    )

    def validate_players(self, players: TextAreaField) -> None:
        self.pasted: PastedIds = read_ids(players.data or "")
        if not self.pasted.ids:
            raise ValidationError("Paste at least one id.")
        if len(self.pasted.ids) > MOST_PLAYERS:
            raise ValidationError(
                f"These are {len(self.pasted.ids):,} ids. Send up to {MOST_PLAYERS} at a time, "
                "with the same promotion each time."
            )

    def reference_for(self, player: str) -> str:
        """The reference of a player's grant, which is the same each time that this form is sent.

        It is a hash, because a reference is kept when its player is erased.
        """
        given = json.dumps([self.idempotency_key.data, player, self.terms()])
        return f"console-{hashlib.sha256(given.encode()).hexdigest()[:32]}"


class Recipients(NamedTuple):
    """Who gets the free bets, and who does not."""

    granted: list[str]
    left_out: dict[str, list[str]]
    """By the reason, in words."""

    def leave_out(self, player: str, reason: str) -> None:
        self.left_out.setdefault(_REASONS[reason], []).append(player)


@page("/promotions/free-bets/grant", calls=free_bets.grant_free_bets, methods=FORM)
def grant_to_many() -> ResponseReturnValue:
    form, plan = ListGrantForm(promotion=request.args.get("promotion")), Recipients([], {})

    def review() -> Markup:
        form.check_terms()
        for player in form.pasted.ids:
            if reason := _reason_to_leave_out(form, player):
                plan.leave_out(player, reason)
            else:
                plan.granted.append(player)
        return Markup(render_template("promotions/grant_review.html", form=form, recipients=plan))

    def do() -> ResponseReturnValue:
        recipients = _grant(form, plan)
        return render_template("promotions/granted.html", title="Free bets", form=form, recipients=recipients)

    return run_form(
        form,
        do,
        title="Free bets for a list of players",
        button="Grant the free bets",
        back=url_for("free_bets"),
        says=f"{WHAT_IT_IS} You will see who gets them, and the total, before anything is granted.",
        confirm=review,
        template="promotions/grant.html",
    )


def _reason_to_leave_out(form: ListGrantForm, id: str) -> str | None:
    """Why a player gets no grant, as a key of `_REASONS`, or None.

    A grant that this form has already made is no reason, so sending the form again gives the same result.
    """
    if not PLAYER_ID.fits(id):
        return "not_an_id"
    player = api.find(players.get_player, id, create=False, ask_wallets=False)
    if player is None:
        return None if form.include_new.data else "unknown"
    earlier = _grants_with_label(form, id)
    if any(grant["reference"] == form.reference_for(id) for grant in earlier):
        return None
    if not all(map(_was_taken_back, earlier)):
        return "has_it"
    if "erase_after" in player:
        return "player_erasing"
    return "player_excluded" if player["exclusion"] else None


def _grants_with_label(form: ListGrantForm, player: str) -> list[View]:
    grants: list[View] = api.call(free_bets.list_player_free_bets, player, promotion=form.promotion.data)[
        "data"
    ]
    return grants


def _was_taken_back(grant: View) -> bool:
    return grant["status"] == "revoked" and not (grant["used"] or grant["open_rounds"])


def _grant(form: ListGrantForm, plan: Recipients) -> Recipients:
    """Makes the grants. A refusal of one player leaves them out, and any other failure stops the rest."""
    recipients = Recipients([], plan.left_out)
    for player in plan.granted:
        try:
            is_granted = _grant_once(form, player)
        except EXPECTED_ERRORS as error:
            if isinstance(error, Refusal) and error.code in _REASONS:
                recipients.leave_out(player, error.code)
                continue
            form.form_errors.append(
                f"This stopped at {player}, after {len(recipients.granted):,} of "
                f"{counted(len(plan.granted), 'player')}. Send it again to finish. "
                "Nobody gets the bets twice."
            )
            raise
        if is_granted:
            recipients.granted.append(player)
        else:
            recipients.leave_out(player, "has_it")
    return recipients


def _grant_once(form: ListGrantForm, player: str) -> bool:
    """Grants the free bets to one player.

    Returns False if another list has given the player this promotion since this one was checked.

    A player's grants are made one after another, so the later of two sees the earlier, and revokes itself.
    """
    reference = form.reference_for(player)
    made = api.call_one_of_many(free_bets.grant_free_bets, player, reference=reference, **form.terms())
    others = (each for each in _grants_with_label(form, player) if each["reference"] != reference)
    if all(each["created_at"] > made["created_at"] or _was_taken_back(each) for each in others):
        return True
    api.call_one_of_many(free_bets.revoke_free_bets, player, reference)
    return False

"""Runs the fairness check of `blackjack verify` on a stored round."""

from typing import Literal, TypeAlias

from blackjack.engine.proof.check import prove
from blackjack.engine.proof.claim import Unproven
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.play.rounds import get_round, round_events

Verdict: TypeAlias = Literal["verified", "failed", "open", "stacked"]


def verify_round(
    request: Request, id: str, server_seed_hash: str | None = None, client_seed: str | None = None
) -> Reply:
    """Checks that a round was dealt fairly.

    Checks only what the caller can read, so the answer tells them no card and no seed that is hidden.
    """
    round = get_round(request, id).body
    if round["ended_at"] is None:
        return _answer(round, "open")
    if round["fairness"]["algorithm"] == "stacked":
        return _answer(round, "stacked")
    with_events = round | {"events": round_events(request, id, 0).body["data"]}
    try:
        proof = prove(with_events, server_seed_hash, [client_seed] if client_seed else [])
    except Unproven as error:
        return _answer(round, "failed", detail=str(error))
    return _answer(round, "verified", cards=[each.card for each in proof.dealt])


def _answer(
    round: View, verdict: Verdict, detail: str | None = None, cards: list[str] | None = None
) -> Reply:
    return Reply({"round": round["id"], "verdict": verdict, "detail": detail, "cards": cards or []})

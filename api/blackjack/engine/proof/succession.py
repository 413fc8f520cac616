"""Checks that each round dealt from a lasting shoe began where the previous round left the shoe."""

from collections.abc import Iterable
from itertools import pairwise

from blackjack.engine.proof.check import Proof
from blackjack.engine.proof.claim import Claim, Unproven
from blackjack.engine.shoe.lasting_shoe import cards_gone, shoe_after


def prove_succession(proofs: Iterable[Proof]) -> dict[str, list[Proof]]:
    """Returns the rounds of each lasting shoe, oldest first. Raises `Unproven` if one does not follow on."""
    seen: set[str] = set()
    runs: dict[str, list[Proof]] = {}
    for proof in sorted(proofs, key=lambda proof: proof.claim.created_at):
        if proof.claim.id in seen:
            raise Unproven(f"Round {proof.claim.id} is given twice.")
        seen.add(proof.claim.id)
        runs.setdefault(_keeper(proof.claim), []).append(proof)
    runs = {keeper: run for keeper, run in runs.items() if any(proof.claim.shoe for proof in run)}
    for keeper, run in runs.items():
        # A rule set never changes, so such a round had a fresh shoe that was not due.
        if stray := next((proof.claim for proof in run if not proof.claim.shoe), None):
            raise Unproven(f"Round {stray.id} was not dealt from the lasting shoe of {keeper}.")
        for earlier, later in pairwise(run):
            _check_follows(earlier, later.claim)
    return runs


def _keeper(claim: Claim) -> str:
    if claim.table:
        return f"table {claim.table}"
    players = ", ".join(result.player for result in claim.results)
    return f"{players}{' in live mode' if claim.livemode else ''} ({claim.ruleset}, {claim.currency})"


def _check_follows(earlier: Proof, later: Claim) -> None:
    last = earlier.claim
    assert last.shoe
    assert later.shoe
    if (later.shoe.cut_card, later.fairness.decks) != (last.shoe.cut_card, last.fairness.decks):
        raise Unproven(f"Round {later.id} has another cut card or number of decks than {last.id}.")
    due = shoe_after(last.shoe.kept, [each.card for each in earlier.dealt], last.shoe.cut_card)
    if later.shoe.kept == due:
        return
    if later.shoe.number > due.number == last.shoe.number:
        fault = (
            f"Shoe {due.number} was changed early: {last.id} left it at {cards_gone(due)} cards dealt, "
            f"short of the cut card at {last.shoe.cut_card}, and {later.id} has shoe {later.shoe.number}."
        )
    elif later.shoe.number != due.number:
        fault = f"Round {later.id} has shoe {later.shoe.number}, but {last.id} leads to shoe {due.number}."
    else:
        fault = f"The discards of {later.id} do not follow from {last.id}."
    raise Unproven(f"{fault} If a round came between the two, give that too.")

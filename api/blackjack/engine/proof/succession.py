"""Checks that each round dealt from a lasting shoe began where the previous round left the shoe."""

from collections.abc import Iterable

from blackjack.engine.proof.check import Proof
from blackjack.engine.proof.claim import Claim, Unproven
from blackjack.engine.round import Shoe
from blackjack.engine.shoe.lasting_shoe import cards_gone, fresh_shoe_after, shoe_after


def prove_succession(proofs: Iterable[Proof]) -> dict[str, list[Proof]]:
    """Returns the rounds of each lasting shoe, oldest first. Raises `Unproven` if one does not follow on."""
    seen: set[str] = set()
    runs: dict[str, list[Proof]] = {}
    for proof in sorted(proofs, key=lambda proof: proof.claim.created_at):
        if proof.claim.id in seen:
            raise Unproven(f"Round {proof.claim.id} is given twice.")
        seen.add(proof.claim.id)
        if proof.claim.free_bet and not proof.claim.shoe:
            continue  # A free bet has a fresh shoe, and leaves the lasting one as it was.
        runs.setdefault(_shoe_owner(proof.claim), []).append(proof)
    runs = {owner: run for owner, run in runs.items() if any(proof.claim.shoe for proof in run)}
    for owner, run in runs.items():
        _check_run(owner, run)
    return {owner: [proof for proof in run if proof.claim.shoe] for owner, run in runs.items()}


def _check_run(owner: str, run: list[Proof]) -> None:
    """Checks that each of one shoe's rounds follows from the one before.

    A game gets a fresh shoe when its decks or its cut card change. Its rule set then changes too.
    """
    with_a_cut = {proof.claim.ruleset for proof in run if proof.claim.shoe}
    earlier, was_without_a_cut = None, False
    for proof in run:
        claim = proof.claim
        if claim.shoe:
            if earlier and not _is_fresh_for_new_rules(earlier, claim, was_without_a_cut):
                _check_follows(earlier, claim)
            earlier, was_without_a_cut = proof, False
        elif claim.game and claim.ruleset not in with_a_cut:
            was_without_a_cut = True
        else:
            # A rule set never changes, so this round had a fresh shoe that was not due.
            raise Unproven(f"Round {claim.id} was not dealt from the lasting shoe of {owner}.")


def _is_fresh_for_new_rules(earlier: Proof, later: Claim, was_without_a_cut: bool) -> bool:
    last = earlier.claim
    assert last.shoe
    assert later.shoe
    is_other_shoe = (later.shoe.cut_card, later.fairness.decks) != (last.shoe.cut_card, last.fairness.decks)
    has_changed = was_without_a_cut or (is_other_shoe and later.ruleset != last.ruleset)
    return bool(later.game) and has_changed and later.shoe.kept == fresh_shoe_after(_left_by(earlier))


def _left_by(proof: Proof) -> Shoe:
    """The shoe as this round left it."""
    shoe = proof.claim.shoe
    assert shoe
    return shoe_after(shoe.kept, [each.card for each in proof.dealt], shoe.cut_card)


def _shoe_owner(claim: Claim) -> str:
    if claim.table:
        return f"table {claim.table}"
    players = ", ".join(result.player for result in claim.results)
    played = f"game {claim.game}" if claim.game else f"{claim.ruleset}, {claim.currency}"
    return f"{players}{' in live mode' if claim.livemode else ''} ({played})"


def _check_follows(earlier: Proof, later: Claim) -> None:
    last = earlier.claim
    assert last.shoe
    assert later.shoe
    if (later.shoe.cut_card, later.fairness.decks) != (last.shoe.cut_card, last.fairness.decks):
        raise Unproven(f"Round {later.id} has another cut card or number of decks than {last.id}.")
    due = _left_by(earlier)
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

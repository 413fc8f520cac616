"""`blackjack verify`: checks an ended round, with no server and no network."""

import re
from collections.abc import Iterator
from typing import Any

import click

from blackjack.cli.commands import printable
from blackjack.engine.cards import DECK
from blackjack.engine.proof.check import Proof, prove
from blackjack.engine.proof.claim import Unproven
from blackjack.engine.proof.succession import prove_succession
from blackjack.engine.refusal import Refusal
from blackjack.web.body import parse_json

MOST_BYTES = 16 * 1024 * 1024
"""Far more than any round, with all its events and however it is indented."""


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--hash", "noted_hash", metavar="H", help="The server seed's hash, as shown before the round.")
@click.option("--client-seed", "own_seeds", metavar="S", multiple=True, help="The seed that you gave.")
def verify(files: tuple[str, ...], noted_hash: str | None, own_seeds: tuple[str, ...]) -> None:
    """Check the ended round whose JSON is in FILE, or on standard input for -.

    It passes, with status 0, when the revealed seed is the promised one and deals every card where the
    round shows it. A failure has status 1, and says why.

    Given several files, it also checks that each round of a lasting shoe follows from the one before.
    The files may be in any order, and from several shoes. Include void rounds, because a missing round fails
    the check. Leave out stacked test rounds, which can never be verified.

    A round that was voided before the deal has no cards, so only its seeds are checked.
    """
    if len(files) > 1 and (noted_hash is not None or own_seeds):
        raise click.ClickException("--hash and --client-seed are about one round. Give them with one FILE.")
    if noted_hash is not None:
        noted_hash = noted_hash.strip().lower()
        if not re.fullmatch("[0-9a-f]{64}", noted_hash):
            raise click.ClickException("--hash takes the 64 hex digits of a server_seed_hash.")
    try:
        if len(files) == 1:
            proof = prove(_read(files[0]), noted_hash, [seed.strip() for seed in own_seeds])
            report = _report(proof, noted_hash is not None, bool(own_seeds))
        else:
            proofs = [_prove_one_of_several(file) for file in files]
            report = _report_on_several(proofs, prove_succession(proofs))
    except Unproven as error:
        raise click.ClickException(printable(str(error))) from None
    for line in report:
        click.echo(printable(line))


def _prove_one_of_several(file: str) -> Proof:
    try:
        return prove(_read(file))
    except Unproven as error:
        raise Unproven(f"{file}: {error}") from None


def _read(file: str) -> Any:
    try:
        with click.open_file(file, "rb") as source:
            data = source.read(MOST_BYTES + 1)
    except OSError as error:
        raise Unproven(f"{file} cannot be read: {error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise Unproven("The file is far too large to be a round.")
    if data.startswith(b"HTTP/"):
        raise Unproven("The file begins with HTTP headers. Save only the body: leave out curl's -i.")
    try:
        return parse_json(data)
    except Refusal as refusal:
        if errors := refusal.facts.get("errors"):
            raise Unproven(f"The file gives {errors[0]['pointer']} more than once.") from None
        # What follows the first sentence is advice on sending a request.
        reason = refusal.detail.partition(". ")[0].replace("The body", "The file")
        raise Unproven(f"{reason}. Save the round exactly as the service gives it.") from None


def _report(proof: Proof, hash_noted: bool, seed_given: bool) -> Iterator[str]:
    claim, fairness = proof.claim, proof.claim.fairness
    yield f"Verified {claim.id}."
    if fairness.server_seed is None:
        if hash_noted:
            yield "The round has the hash that you noted."
        yield "A restart voided the round before any card was dealt, so its server seed is never shown."
        return
    if hash_noted:
        yield "The server seed matches the hash that you noted."
    else:
        yield "The server seed matches the hash in the file. Give --hash to check the one that you noted."
    if not proof.dealt:
        yield "The round was void before any card was dealt."
        return
    seeds = ", ".join(each.seed for each in fairness.client_seeds) or "none"
    yield f"Client seeds: {seeds}{' (yours among them)' if seed_given else ''}. Decks: {fairness.decks}."
    if shoe := claim.shoe:
        yield f"Shoe {shoe.number} had {shoe.cards_left} cards left. Give earlier rounds too to check which."
    if len(proof.dealt) > (shoe.cards_left if shoe else len(DECK) * fairness.decks):
        yield "The shoe ran out, and a fresh one followed."
    yield f"They give these {len(proof.dealt)} cards: {' '.join(each.card for each in proof.dealt)}"
    for hand in claim.hands:
        yield f"  {hand.id} ({hand.player}, box {hand.box}): {' '.join(hand.cards)}"
    yield f"  dealer: {' '.join(claim.dealer.cards)}"


def _report_on_several(proofs: list[Proof], runs: dict[str, list[Proof]]) -> Iterator[str]:
    for proof in proofs:
        has_seed = proof.claim.fairness.server_seed is not None
        yield f"Verified {proof.claim.id}.{'' if has_seed else ' A restart voided it, so it shows no seed.'}"
    yield "Each server seed matches the hash in its file. To check one that you noted, give that file alone."
    for keeper, run in runs.items():
        if len(run) == 1:
            yield f"The shoe of {keeper}: only one round is given, so its discards are not checked."
        else:
            yield f"The shoe of {keeper}: {len(run)} rounds follow one another, with no early change."

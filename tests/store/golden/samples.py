"""The golden sets: what a release stored, as bytes, with what it meant. A released set is never edited."""

import json
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from msgspec import Raw, Struct

import blackjack
from blackjack.engine.events import Batch, Event
from blackjack.engine.round import Fact, Record
from blackjack.engine.rules import Rules
from blackjack.outbound.headers import SecretHeaders
from blackjack.outbound.signing import Secrets
from blackjack.store.format import codec

FOLDER = Path(__file__).parent
SETS = sorted(path.parent for path in FOLDER.glob("*/records.json"))
# The newest set is of the version in hand, whose contract is today's.
CONTRACTS = [folder / "openapi.yaml" for folder in SETS[:-1]]
TYPE = "(type)"
# The bytes do not hold a class's name, so it may change. The sets keep the old one.
RENAMED = {
    "Place": "Carryover",
    "Family": "TableGroup",
    "OutsideTransfer": "TransferRecord",
    "OutsideWallet": "ExternalWallet",
    "OutsideCurrencies": "ExternalCurrencies",
}


def read(folder, name):
    return json.loads((folder / f"{name}.json").read_text(), object_hook=_with_todays_name)


def _with_todays_name(meant):
    """A class is named in each record's meaning, and once more beside a sample's bytes."""
    field = "type" if "bytes" in meant and "meaning" in meant else TYPE
    return meant | {field: RENAMED[meant[field]]} if meant.get(field) in RENAMED else meant


def stored_types():
    """Every record that is stored, by name."""
    for layer in ("engine", "store", "service"):
        for module in walk_packages([f"{blackjack.__path__[0]}/{layer}"], f"blackjack.{layer}."):
            import_module(module.name)
    types, bases = [Rules, Secrets, SecretHeaders], [Fact, Record]
    while bases:
        found = [type for type in bases.pop().__subclasses__() if type.__module__.startswith("blackjack.")]
        types += found
        bases += found
    return {type.__name__: type for type in types}


def unpack(form, data, type):
    if form == "event":
        return codec.unpack_body("sample", data, Event)
    return (codec.unpack_document if form == "document" else codec.unpack_entry)("sample", data, type)


def meaning(value):
    """With the name of every field, which the bytes leave out."""
    match value:
        case Raw():
            return meaning(codec.unpack_body("sample", value, Batch))
        case Struct():
            fields = {name: meaning(getattr(value, name)) for name in value.__struct_fields__}
            return {TYPE: type(value).__name__, **fields}
        case dict():
            return {key: meaning(item) for key, item in value.items()}
        case list() | tuple():
            return [meaning(item) for item in value]
        case bytes():
            return value.hex()
    return value


def records_in(meant):
    """Each record within a meaning, as its type's name and its fields in order."""
    if isinstance(meant, dict) and TYPE in meant:
        yield meant[TYPE], tuple(name for name in meant if name != TYPE)
    if isinstance(meant, dict | list):
        for part in meant.values() if isinstance(meant, dict) else meant:
            yield from records_in(part)


def narrowed(now, then):
    """`now`, less the fields that have been added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: narrowed(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [narrowed(*pair) for pair in zip(now, then, strict=True)]
    return now


def steady(answer):
    """Less what rightly differs when the same book is opened later, on another Redis."""
    if isinstance(answer, dict):
        changing = ("deadline", "next_server_seed_hash", "stale", "version")
        return {name: steady(value) for name, value in answer.items() if name not in changing}
    return [steady(item) for item in answer] if isinstance(answer, list) else answer

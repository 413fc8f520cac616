"""Names the contract's enums, so that a generated client has one `Action` and not one for each field."""

from typing import Any

# Each is named where it first stands. Every other field with the same choices then shares the name.
_NAMES = {
    ("ActRequest", "action"): "Action",
    ("ArchiveStatus", "state"): "ArchiveState",
    ("CreateTableRequest", "bank"): "Bank",
    ("CreateTableRequest", "on_timeout"): "TimeoutRule",
    ("CreateWebhookRequest", "types"): "FeedEventType",
    ("Fairness", "algorithm"): "ShuffleAlgorithm",
    ("FeedActor", "type"): "FeedActorType",
    ("FeedKey", "scopes"): "Scope",
    ("FeedPlayerReappliedData", "changes"): "ReappliedChange",
    ("FeedWalletChangedData", "change"): "WalletChange",
    ("FeedWalletRolledBackData", "reason"): "RollbackReason",
    ("FeedWebhook", "change"): "WebhookChange",
    ("FreeBets", "status"): "FreeBetsStatus",
    ("Hand", "status"): "HandStatus",
    ("HandActedEvent", "action"): "Decision",
    ("HandActedEvent", "by"): "Decider",
    ("LeaveRequest", "when"): "LeaveTime",
    ("LedgerRow", "kind"): "LedgerKind",
    ("Problem", "code"): "ProblemCode",
    ("PlayerLeftEvent", "reason"): "LeaveReason",
    ("Result", "outcome"): "Outcome",
    ("Round", "end_reason"): "EndReason",
    ("Round", "status"): "RoundStatus",
    ("Rules", "double_on"): "DoubleRule",
    ("Rules", "rounding"): "RoundingRule",
    ("Rules", "split_by"): "SplitRule",
    ("Rules", "surrender"): "SurrenderRule",
    ("SetLimitsRequest", "remove"): "LimitName",
    ("SideBet", "type"): "SideBetOrInsurance",
    ("SideBetOrder", "type"): "SideBetType",
    ("StoreStatus", "memory"): "StoreMemory",
    ("Table", "status"): "TableStatus",
    ("Tournament", "status"): "TournamentStatus",
    ("TournamentEntry", "status"): "EntryStatus",
    ("Transfer", "direction"): "Direction",
    ("Verification", "verdict"): "Verdict",
    ("Wallet", "waiting_for"): "MissingSecret",
    ("WalletCallRecord", "kind"): "WalletCallKind",
    ("WalletCallRecord", "status"): "WalletCallStatus",
    ("WalletCreditCall", "reason"): "CreditReason",
    ("WalletDebitCall", "reason"): "DebitReason",
    ("Webhook", "status"): "WebhookStatus",
    ("You", "actions"): "Offer",
    ("You", "unavailable"): "Obstacle",
}


def name_enums(schemas: dict[str, Any]) -> None:
    """Changes the contract's `components.schemas` in place."""
    names = {
        _choices(_innermost(schemas[schema]["properties"][field])): name
        for (schema, field), name in _NAMES.items()
    }
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            _refer(_innermost(field), names)
    schemas.update({name: {"type": "string", "enum": list(choices)} for choices, name in names.items()})


def _refer(field: dict[str, Any], names: dict[tuple[str, ...], str]) -> None:
    choices = _choices(field)
    if choices in names:
        reference = {"$ref": f"#/components/schemas/{names[choices]}"}
        del field["type"]
        field.update({"anyOf": [reference, {"type": "null"}]} if None in field.pop("enum") else reference)
    elif len(field.get("enum", ())) == 1:
        (field["const"],) = field.pop("enum")


def _innermost(field: dict[str, Any]) -> dict[str, Any]:
    inner = field.get("items") or field.get("additionalProperties")
    return _innermost(inner) if isinstance(inner, dict) else field


def _choices(field: dict[str, Any]) -> tuple[str, ...]:
    return tuple(choice for choice in field.get("enum", ()) if choice is not None)

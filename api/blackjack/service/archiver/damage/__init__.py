"""Getting past outbox and ledger entries in Redis that cannot be read."""

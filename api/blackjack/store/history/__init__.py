"""History in Redis: reading and trimming the ledger, indexes, table events and daily totals."""

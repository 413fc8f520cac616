"""Reading what has happened: the lists, the ledger, the feed and its webhooks, exports and erasure."""

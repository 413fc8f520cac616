"""Reading what has happened: the lists, the ledger, the feed and its webhooks, exports and erasure.

Recent history is in Redis, and older history is in SQL. To read one record by its id, use
`core/load_from_archive.py`. For a list, use a `Listing` from `listing/cursors.py`, and for the ledger,
`LedgerReader`. Before answering from SQL alone, call `require_current_archive`.
"""

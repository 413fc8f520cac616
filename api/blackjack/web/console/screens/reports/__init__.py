"""Revenue, transfers, leaderboards and the ledger, on the page and as files."""

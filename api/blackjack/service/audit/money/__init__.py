"""Audits of money: the ledger, wallets, external wallets, loss limits and the daily summary."""

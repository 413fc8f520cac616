"""Signed HTTP calls to an operator's own servers: webhooks and external wallets."""

"""The Developers screen: API keys, webhooks and external wallets."""

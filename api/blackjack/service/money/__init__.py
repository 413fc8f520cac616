"""Players and their protection, transfers in and out, and the settings of external wallets."""

"""What SQL keeps of external wallets, so that they get what they are owed after Redis has lost data."""

"""Free bets: granting and revoking them, listing them, and opening a round with one."""

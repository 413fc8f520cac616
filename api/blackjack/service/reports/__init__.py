"""Totals over a period: the summary, statistics, the leaderboard and the edge."""

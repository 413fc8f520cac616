"""The tools that background work is built from. They know nothing of the game.

`runner` repeats a job, `pool` runs a bounded number of one-off jobs, `subscriptions` listens for pub/sub
notices, and `agenda` keeps the time at which each thing is next due.
"""

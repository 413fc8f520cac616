"""The fault harness plays on real servers while it breaks them, and then judges what is left.

`trial.py` is one run on one set-up, and `__main__.py` is the long run on all of them.

The archive is on PostgreSQL, with a hot window of one second, so history leaves Redis all through a run.
Two operators each have solo players, tables that the house or the players bank, bots, and a shop that sends
transfers. About half of the players have a lasting shoe. One player uses a token, and newcomers race to
their loss limits on two devices. Some players quit, and some let their turn run out.
Every client resends a request under its idempotency key until it has a verdict, and keeps its own records.

Each operator also keeps changing the rules of a game, holds one short tournament after another, and grants
and revokes free bets. It follows its feed, and has a webhook whose receiver answers 500, loses its answer,
restarts and hangs.

After the last fault the players finish their solo rounds, and the rounds at tables are left to the sweeper.
The archive must catch up, and the history must leave Redis. The judge then reads the rounds, the ledger and
the balances through the API, and the archive with plain SQL.

`faults.py` lists the faults, and `judge.py` lists the checks.
"""

"""Stakes from the operator's own wallet.

The engine is given the wallet's last known balance as the player's funds. A stake then takes these steps:

1. The request decides the move as a trial, to learn the stakes. Nobody is shown the result. If the outcome
   depends on the exact balance, the wallet is asked for its balance first.
2. One commit records a pending debit for each stake, with a deadline. It also fixes the id of a new round and
   claims the idempotency key, so that copies of the request wait.
3. The wallet is called to debit the bettor, and then the banker.
4. The request decides the move again. If the move needs exactly those debits, its commit consumes them.
   Otherwise they become rollbacks, and the request starts again.
5. Whatever the commit pays out is recorded as a pending credit. The request sends it once, and
   `credit_sender.py` retries until the wallet accepts it.

Each wallet has its own queue of calls and only one entry among the deadlines, so the backlog of a wallet that
is down delays no player's clock.
"""

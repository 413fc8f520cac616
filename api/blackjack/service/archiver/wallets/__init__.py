"""Giving external wallets what they are owed, after Redis has gone back or been rebuilt.

The archive cannot put everything right. Besides debits and round endings that it never saw, these remain:

- The archive saw a surviving round's last debit but not its end. The debit is rolled back, and what was paid
  stands, so the operator loses that stake.
- A debit was pending in the backup, and a round has since used it. The archiver cancels its rollback, unless
  the archiver is over 30 seconds late. The operator then loses that stake.
- A surviving bet was lowered after the backup. The difference was credited, and is at stake again.
"""

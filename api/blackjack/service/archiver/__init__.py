"""Moving history from Redis to SQL, in a process of its own. No move ever waits for it.

`archiver.py` is the main loop. `copying/` writes history to SQL, `retention/` then removes it from Redis,
`consistency/` checks that the two stores agree, and `damage/` gets past entries that cannot be read.

When Redis has lost recent writes, `reapplying/` restores protections and revocations from SQL, and `wallets/`
works out what external wallets are owed.
"""

"""Moving history from Redis to SQL, in a process of its own. No move ever waits for it.

`archiver.py` is the main loop. `copying/` writes history to SQL, `retention/` then removes it from Redis,
`consistency/` checks that the two stores agree, and `damage/` gets past entries that cannot be read.

When Redis has lost recent writes, `reapplying/` restores protections and revocations from SQL, and `wallets/`
works out what external wallets are owed.
`reapplying/` puts back the protections and decisions that a restored Redis has lost, and `wallets/` sends
external wallets what they are then owed.

These terms are used throughout:

- A *book* is all the data of one operator in one mode, test or live.
- The *outbox* is a book's stream in Redis. Each of its entries names what one commit changed.
- A *source* is SQL's record of one outbox, and of the position up to which it has been copied.
- The *link* is Redis's record of the same: which database the book is copied to, and how far.
- The *mark* is the outbox entry up to which Redis may have trimmed history.
- An *epoch* is a random id that changes when Redis restarts or fails over, and so may have lost writes.
- A *rewind* moves the rows that Redis has lost to the `set_aside_` tables, so that the two stores agree.
"""

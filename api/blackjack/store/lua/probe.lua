#!lua flags=allow-oom
-- Tests that Redis can take a write as large as a commit's. A server finds that its disk is full only by writing. KEYS:
-- a spare key.

redis.call('SET', KEYS[1], string.rep('.', 4096), 'NX', 'PX', 2000)

#!lua flags=no-writes
-- A day's tally and its tallies by quarter of an hour, at one instant. KEYS: the two hashes.

return { redis.call('HGETALL', KEYS[1]), redis.call('HGETALL', KEYS[2]) }

#!lua flags=allow-oom
-- Adds to a sorted set even when Redis is full. KEYS: the set. ARGV: the arguments of ZADD.

return redis.call('ZADD', KEYS[1], unpack(ARGV))

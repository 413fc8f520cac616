#!lua flags=allow-oom
-- ZADD, for when Redis is full. KEYS: a sorted set. ARGV: the arguments of ZADD.

return redis.call('ZADD', KEYS[1], unpack(ARGV))

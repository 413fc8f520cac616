#!lua flags=allow-oom
-- Records the time up to which history was trimmed to make room. KEYS: the primary's key for it. ARGV: the time.

return redis.call('SET', KEYS[1], ARGV[1])

#!lua flags=allow-oom
-- Records how far the trimmer has cut into a primary's hot window. KEYS: where. ARGV: the time.

return redis.call('SET', KEYS[1], ARGV[1])

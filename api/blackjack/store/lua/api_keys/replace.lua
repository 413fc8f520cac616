#!lua flags=allow-oom
-- Replaces an API key's record, if it is still as it was read. Returns the record as it now is.
local digest, as_read, record = ARGV[1], ARGV[2], ARGV[3]
if redis.call('HGET', KEYS[1], digest) == as_read then redis.call('HSET', KEYS[1], digest, record) end
return redis.call('HGET', KEYS[1], digest)

#!lua flags=allow-oom
-- Replaces an API key's record, if it is still as it was read. Returns 1 or 0 for that, and the record as it now is.
local digest, as_read, record = ARGV[1], ARGV[2], ARGV[3]
local stored = redis.call('HGET', KEYS[1], digest)
if stored ~= as_read then return {0, stored} end
redis.call('HSET', KEYS[1], digest, record)
return {1, record}

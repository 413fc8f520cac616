#!lua
-- Adds an API key, unless any has been added since the registry was read. Keys are never deleted, so their
-- number shows that. Returns 1 if the key was added.
local digest, record, count_as_read = ARGV[1], ARGV[2], ARGV[3]
if redis.call('HLEN', KEYS[1]) ~= tonumber(count_as_read) then return 0 end
return redis.call('HSETNX', KEYS[1], digest, record)

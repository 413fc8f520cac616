#!lua flags=allow-oom
-- Takes a lease, or renews it for its holder. KEYS: the lease. ARGV: the holder, and for how many milliseconds.
-- Returns the time if the caller holds the lease. Asking for 0 milliseconds releases it.

local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return false end
if ARGV[2] == '0' then return write('DEL', KEYS[1]) end
write('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return now_ms()

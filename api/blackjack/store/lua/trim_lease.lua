#!lua flags=allow-oom
-- Gives one worker this interval's turn at trimming a book. KEYS: the lease. ARGV: the interval.
-- Returns the time to whoever gets it.

if not redis.call('SET', KEYS[1], '', 'NX', 'PX', ARGV[1]) then return false end
local time = redis.call('TIME')
return time[1] * 1000 + math.floor(time[2] / 1000)

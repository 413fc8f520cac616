#!lua flags=no-writes
-- Reads the ledger's end and the daily tallies at one instant, for the audit.
-- KEYS: the ledger's head, the ledger, the summary's days. ARGV: the key prefixes of a day's tally
-- and of its tallies by quarter.
-- Returns the head, the last entry's id, every day, and the tallies of the days that commits can still reach.

local last = redis.call('XREVRANGE', KEYS[2], '+', '-', 'COUNT', 1)[1]
local days, latest = redis.call('ZRANGE', KEYS[3], 0, -1), {}
for i = math.max(#days - 1, 1), #days do
  latest[#latest + 1] = { days[i], redis.call('HGETALL', ARGV[1] .. days[i]), redis.call('HGETALL', ARGV[2] .. days[i]) }
end
return { redis.call('GET', KEYS[1]), last and last[1] or false, days, latest }

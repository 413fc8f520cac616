#!lua flags=no-writes
-- Reads all of a player's pending wallet calls at one instant, for the audit.
-- KEYS: the player's wallet hash and calls, and the deadlines. ARGV: the book's prefix.
-- Returns the wallet, and for each of their calls its member, its document, when it is due, when it was made, and
-- when a sweeper will look at its wallet. keys.py has these names too.

local function score(key, member) return redis.call('ZMSCORE', key, member)[1] end

local calls = {}
for i, member in ipairs(redis.call('ZRANGE', KEYS[2], 0, -1)) do
  local currency, name = string.match(member, '^(%S*) ?%S* ?(.*)$')
  calls[i] = {
    member,
    redis.call('MGET', ARGV[1] .. name)[1],
    score(ARGV[1] .. 'due-calls:' .. currency, name),
    score(ARGV[1] .. 'pending-calls:' .. currency, name),
    score(KEYS[3], 'outside-wallet:' .. currency),
  }
end
return { redis.call('HGETALL', KEYS[1]), calls }

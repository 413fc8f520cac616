#!lua flags=no-writes
-- Reads a player's wallet and open rounds at one instant, for the audit.
-- KEYS: their wallet, their ledger index, their open rounds. ARGV: the key prefix of rounds.
-- Returns the wallet, the seq of their last ledger entry, and each open round's member and document.

local rounds = {}
for i, member in ipairs(redis.call('ZRANGE', KEYS[3], 0, -1)) do
  rounds[i] = { member, redis.call('MGET', ARGV[1] .. member)[1] }
end
return { redis.call('HGETALL', KEYS[1]), redis.call('LINDEX', KEYS[2], -1), rounds }

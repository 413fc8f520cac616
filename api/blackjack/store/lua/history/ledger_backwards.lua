#!lua flags=no-writes
-- One page of a player's ledger entries, newest first.
-- KEYS: the ledger, and the player's index.
-- ARGV: the highest seq, and how many entries.

local highest, count = tonumber(ARGV[1]), tonumber(ARGV[2])

-- The page starts at the first entry that reaches `highest`, or else at the player's last.
local low, high = 0, redis.call('LLEN', KEYS[2]) - 1
while low < high do
  local middle = math.floor((low + high) / 2)
  if tonumber(redis.call('LINDEX', KEYS[2], middle)) >= highest then high = middle else low = middle + 1 end
end

local seqs, entries = redis.call('LRANGE', KEYS[2], math.max(0, low - count + 1), low), {}
for i, seq in ipairs(seqs) do
  -- An entry that is gone keeps its place, so that no reader passes over it unawares.
  entries[#seqs + 1 - i] = redis.call('XRANGE', KEYS[1], seq, seq)[1] or { seq .. '-0', {} }
end
return entries

#!lua flags=no-writes
-- One page of the ledger, found by binary search so that its cost does not grow with the book.
-- KEYS: the ledger; then, for one player's entries alone, their index.
-- ARGV: the lowest seq, the earliest time, and how many entries.

local from, since, count = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])

local function entries_from(seq, most)
  return redis.call('XRANGE', KEYS[1], string.format('%d', seq), '+', 'COUNT', most)
end

-- The first number from `low` that passes, or else `high`.
local function first(low, high, passes)
  while low < high do
    local middle = math.floor((low + high) / 2)
    if passes(middle) then high = middle else low = middle + 1 end
  end
  return low
end

local function is_late_enough(seq)
  local entry = entries_from(seq, 1)[1]
  return not entry or tonumber(string.match(entry[1], '%d+$')) >= since
end

if since > 0 and not is_late_enough(from) then
  local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1][1]
  from = first(from, string.match(last, '^%d+') + 1, is_late_enough)
end
if not KEYS[2] then return entries_from(from, count) end

local start = first(0, redis.call('LLEN', KEYS[2]), function(position)
  return tonumber(redis.call('LINDEX', KEYS[2], position)) >= from
end)
local entries = {}
for i, seq in ipairs(redis.call('LRANGE', KEYS[2], start, start + count - 1)) do
  -- An entry that is gone keeps its place, so that no reader passes over it unawares.
  entries[i] = redis.call('XRANGE', KEYS[1], seq, seq)[1] or { seq .. '-0', {} }
end
return entries

#!lua flags=no-writes
-- Reads the documents in KEYS and all that they link to, as they stand at one instant.
-- ARGV: the book's prefix; then, to read a table's events too, their stream, the first id and a count.
-- Returns the time, the keys that every read fetches, the values of KEYS and then of the links, the links' names, and
-- the events. `Snapshot` in snapshot.py takes them apart.

local prefix, names = ARGV[1], KEYS
local time = redis.call('TIME')
local epoch = prefix .. 'epoch'
local common = redis.call(
  'MGET', epoch, prefix .. 'terms', prefix .. 'outside-currencies', prefix .. 'maintenance', prefix .. 'last-outage')
-- epoch.lua explains why an epoch counts only with this encoding.
if redis.call('OBJECT', 'ENCODING', epoch) ~= 'raw' then common[1] = false end

local seen, values, links = {}, {}, {}
for i = 1, #names do seen[names[i]] = true end
local i = 1
-- The first name may ask for a receipt, which is not a key of its own.
if names[1]:find('receipt-search:', #prefix + 1, true) == #prefix + 1 then values[1], i = find_receipt(names[1]), 2 end
while names[i] do
  local is_wallet = names[i]:sub(#prefix + 1, #prefix + 7) == 'wallet:'
  local value = redis.call(is_wallet and 'HGETALL' or 'GET', names[i])
  if value and not is_wallet and #value >= 15 and value:byte() == 1 then
    local high, low = value:byte(10, 11)
    for link in value:sub(16, 15 + high * 256 + low):gmatch('%l+:[!-~]+') do
      local key = prefix .. link
      if not seen[key] then
        seen[key], names[#names + 1] = true, key
        links[#links + 1] = link
      end
    end
  end
  values[i], i = value, i + 1
end

local events = ARGV[2] and redis.call('XRANGE', prefix .. ARGV[2], ARGV[3], '+', 'COUNT', ARGV[4]) or false
return { time[1] * 1000000 + time[2], common, values, links, events }

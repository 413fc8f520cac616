#!lua flags=no-writes
-- Reads the documents in KEYS and all that they link to, as they stand at one instant.
-- ARGV: the book's prefix; then, to read a table's events too, their stream, the first id and a count.
-- Returns one flat list, which `Snapshot` in snapshot.py takes apart: the time, the five keys that every read fetches, the
-- events, the linked documents' keys with spaces between, and then the values of KEYS and of the linked documents.

local prefix, keys = ARGV[1], KEYS
local time = redis.call('TIME')
local epoch_key = prefix .. 'epoch'
local epoch, terms, external, pause, last_outage = unpack(redis.call(
  'MGET', epoch_key, prefix .. 'terms', prefix .. 'outside-currencies', prefix .. 'maintenance', prefix .. 'last-outage'))
-- epoch.lua explains why an epoch counts only with this encoding.
if redis.call('OBJECT', 'ENCODING', epoch_key) ~= 'raw' then epoch = false end
local events = ARGV[2] and redis.call('XRANGE', prefix .. ARGV[2], ARGV[3], '+', 'COUNT', ARGV[4]) or false
-- The nils make room for a solo move's values, because growing a table costs as much as a command.
local reply = { time[1] * 1000000 + time[2], epoch, terms, external, pause, last_outage, events, '', nil, nil, nil, nil, nil }

local seen, asked = {}, #keys
for i = 1, asked do seen[keys[i]] = true end
local i = 1
while keys[i] do
  local key, value = keys[i]
  if key:sub(#prefix + 1, #prefix + 7) == 'wallet:' then
    value = redis.call('HGETALL', key)
  elseif i == 1 and key:sub(#prefix + 1, #prefix + 15) == 'receipt-search:' then
    -- A receipt is not a key of its own.
    value = find_receipt(key)
  else
    value = redis.call('GET', key)
    if value and #value >= 15 and value:byte() == 1 then
      local high, low = value:byte(10, 11)
      for link in value:sub(16, 15 + high * 256 + low):gmatch('%l+:[!-~]+') do
        local linked = prefix .. link
        if not seen[linked] then
          seen[linked], keys[#keys + 1] = true, linked
        end
      end
    end
  end
  reply[8 + i], i = value, i + 1
end
reply[8] = table.concat(keys, ' ', asked + 1)
return reply

#!lua flags=no-writes
-- Reads documents and all that they link to, as they stand at one instant, for one request or for several of one book.
-- KEYS: each request's documents. ARGV: the book's prefix; then, to read a table's events too, their stream, the first
-- id and a count; and last, how many of KEYS each request has (see redis_client/combining.py).
-- Returns a list of lists, which `Snapshot` in snapshot.py takes apart. The first has the time, the five keys that every
-- read fetches, and the events. Then each request has the names of its linked documents, with spaces between, followed by
-- the values of its own keys and of the linked ones.

local prefix, keys, call = ARGV[1], KEYS, redis.call
local time = call('TIME')
local epoch_key = prefix .. 'epoch'
-- Each command costs time, so one MGET fetches as many keys as Lua can safely pass. Any others are read one by one.
local fetched = call('MGET', epoch_key, prefix .. 'terms', prefix .. 'outside-currencies', prefix .. 'maintenance',
  prefix .. 'last-outage', unpack(keys, 1, math.min(#keys, 1000)))
-- epoch.lua explains why an epoch counts only with this encoding.
local epoch = call('OBJECT', 'ENCODING', epoch_key) == 'raw' and fetched[1]
local events = ARGV[3] and call('XRANGE', prefix .. ARGV[2], ARGV[3], '+', 'COUNT', ARGV[4]) or false
local reply = { { time[1] * 1000000 + time[2], epoch, fetched[2], fetched[3], fetched[4], fetched[5], events } }

-- Reads a key that MGET was not asked for, or for which it gave `false`.
local function read_alone(key, was_asked)
  local kind = key:match('[^:]*', #prefix + 1)
  if kind == 'wallet' then return call('HGETALL', key) end
  -- A receipt in a hash is not a key of its own.
  if kind == 'receipt-search' then return (find_receipt(key)) end
  if kind == 'receipt' and was_asked then return false end
  -- MGET passes over a key of the wrong type, where GET fails. A damaged document must not be taken for a missing one.
  return call('GET', key)
end

-- `read_by` gives the last request that has a key. `linked` is used again for each request.
local read_by, linked, before = {}, {}, 0
for asked in ARGV[#ARGV]:gmatch('(%d+),') do
  asked = tonumber(asked)
  -- The nils make room for a solo move's values, because growing a table costs as much as a command.
  local part, links, i = { '', nil, nil, nil, nil, nil }, 0, 1
  for j = before + 1, before + asked do read_by[keys[j]] = part end
  while i <= asked + links do
    local value
    if i > asked then
      value = read_alone(prefix .. linked[i - asked])
    else
      value = fetched[5 + before + i]
      value = value or read_alone(keys[before + i], value == false)
    end
    if value and #value >= 15 and type(value) == 'string' and value:byte() == 1 then
      local high, low = value:byte(10, 11)
      for link in value:sub(16, 15 + high * 256 + low):gmatch('%l+:[!-~]+') do
        local key = prefix .. link
        if read_by[key] ~= part then
          links = links + 1
          read_by[key], linked[links] = part, link
        end
      end
    end
    i = i + 1
    part[i] = value
  end
  part[1] = table.concat(linked, ' ', 1, links)
  reply[#reply + 1], before = part, before + asked
end
return reply

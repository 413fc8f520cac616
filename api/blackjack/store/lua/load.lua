#!lua flags=no-writes
-- Reads the documents in KEYS and all that they link to, as they stand at one instant.
-- ARGV: the book's prefix; then, to read a table's events too, their stream, the first id and a count.
-- Returns the time, the epoch, the value of the `terms` key, those events, and then each name with its value.

local prefix = ARGV[1]
local time = redis.call('TIME')
local epoch = current_epoch(prefix .. 'epoch')
local terms, external, pause = unpack(
  redis.call('MGET', prefix .. 'terms', prefix .. 'outside-currencies', prefix .. 'maintenance'))
local events = ARGV[2] and redis.call('XRANGE', prefix .. ARGV[2], ARGV[3], '+', 'COUNT', ARGV[4]) or false
local reply, size = { time[1] * 1000000 + time[2], epoch, terms, events }, 4
local seen = {}
if external then reply[5], reply[6], size = 'outside-currencies', external, 6 end
if pause then reply[size + 1], reply[size + 2], size = 'maintenance', pause, size + 2 end

local function read(name)
  if seen[name] then return end
  seen[name] = true
  local is_wallet = string.sub(name, 1, 7) == 'wallet:'
  local value = redis.call(is_wallet and 'HGETALL' or 'GET', prefix .. name)
  reply[size + 1], reply[size + 2], size = name, value, size + 2
  if value and not is_wallet and #value >= 15 then
    local high, low = string.byte(value, 10, 11)
    if string.byte(value) == 1 then
      for link in string.gmatch(string.sub(value, 16, 15 + high * 256 + low), '%l+:[!-~]+') do read(link) end
    end
  end
end

for _, key in ipairs(KEYS) do read(string.sub(key, #prefix + 1)) end
read('last-outage')
return reply

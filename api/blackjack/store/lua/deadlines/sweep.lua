#!lua
-- Tells a book of its primary's outages, and leases the deadlines that are due.
-- KEYS: the book's deadlines, pulse, outages and last outage. ARGV: how many to lease; the lease, how far off
-- a deadline is near, and the silence that counts as an outage, in milliseconds; then the primary's outages.
-- Returns the leased names, the time to the next deadline or false, and, if asked to lease none, the outages.

local next_at = soonest(KEYS[1])
if not next_at then return { {}, false, {} } end
local most, lease, near, silence = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local now = now_ms()

-- Release 1.0 keeps a pulse in each book. It says when an outage that ended in an upgrade began.
local own_pulse, last = unpack(redis.call('MGET', KEYS[2], KEYS[4]))
local known_until, news = tonumber(string.match(last or '', '%d+$')) or 0, false
for i = 5, #ARGV do
  local from, to = string.match(ARGV[i], '(%d+)-(%d+)')
  from, to = math.max(from, tonumber(own_pulse) or 0), tonumber(to)
  if to > known_until and from > 0 and to - from > silence then
    news = string.format('%d-%d', from, to)
    write('RPUSH', KEYS[3], news)
  end
end
if own_pulse and now - (tonumber(own_pulse) or 0) > silence then write('DEL', KEYS[2]) end

if news then
  write('LTRIM', KEYS[3], -32, -1)
  write('SET', KEYS[4], news)
  -- Those whose clocks are on someone's screen get their time back now, and the rest when they are next read.
  for _, name in ipairs(redis.call('ZRANGE', KEYS[1], now + 1, now + near, 'BYSCORE', 'LIMIT', 0, 10000)) do
    write('ZADD', KEYS[1], now, name)
  end
end
write_planned()
if news then next_at = soonest(KEYS[1]) end

local due = {}
if most > 0 and next_at <= now then
  due = lease_due(KEYS[1], now, most, lease)
  next_at = soonest(KEYS[1])
end
return { due, math.max(next_at - now, 0), most == 0 and redis.call('LRANGE', KEYS[3], 0, -1) or {} }

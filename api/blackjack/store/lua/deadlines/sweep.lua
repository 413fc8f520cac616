#!lua
-- Copies a primary's new outages into a book, and leases the book's deadlines that are due.
-- KEYS: the book's deadlines, when release 1.0 stopped serving it, its outages and its last outage.
-- ARGV: how many to lease; the lease, how far off a deadline is near, and the silence that counts as an outage, in
-- milliseconds; then the primary's outages.
-- Returns the leased names, the time to the next deadline or false, and, if asked to lease none, the outages.

local next_at = soonest(KEYS[1])
if not next_at then return { {}, false, {} } end
local most, lease, near, silence = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local now = now_ms()

local stopped_at, last = unpack(redis.call('MGET', KEYS[2], KEYS[4]))
local known_until, new_outage = tonumber(string.match(last or '', '%d+$')) or 0, false
for i = 5, #ARGV do
  local from, to = string.match(ARGV[i], '(%d+)-(%d+)')
  from, to = tonumber(from), tonumber(to)
  -- The time before a primary's first pulse starts at 0. It is an outage only for a book that release 1.0 left behind.
  if from == 0 then from = tonumber(stopped_at) or 0 end
  if to > known_until and from > 0 and to - from > silence then
    new_outage = string.format('%d-%d', from, to)
    write('RPUSH', KEYS[3], new_outage)
  end
end
if stopped_at then write('DEL', KEYS[2]) end

if new_outage then
  write('LTRIM', KEYS[3], -32, -1)
  write('SET', KEYS[4], new_outage)
  -- Near deadlines are on players' screens, so they get their time back now. The rest get it when they are next read.
  for _, name in ipairs(redis.call('ZRANGE', KEYS[1], now + 1, now + near, 'BYSCORE', 'LIMIT', 0, 10000)) do
    write('ZADD', KEYS[1], now, name)
  end
end
write_planned()
if new_outage then next_at = soonest(KEYS[1]) end

local due = {}
if most > 0 and next_at <= now then
  due = lease_due(KEYS[1], now, most, lease)
  next_at = soonest(KEYS[1])
end
return { due, math.max(next_at - now, 0), most == 0 and redis.call('LRANGE', KEYS[3], 0, -1) or {} }

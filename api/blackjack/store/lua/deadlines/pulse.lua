#!lua
-- Records a primary's pulse, which is the time at which a worker last served it. A long silence is saved as an outage.
-- KEYS: the pulse and the outages. ARGV: the silence that counts as an outage, in milliseconds, and '1' if
-- moves can be made now. If not, it writes nothing.
-- Returns the latest outages, and any that is still going on. The time before the first pulse starts at 0.

local now = now_ms()
local last = tonumber(redis.call('GET', KEYS[1])) or 0
local silence = now - last > tonumber(ARGV[1]) and string.format('%d-%d', last, now)

if ARGV[2] == '1' then
  if silence then
    write('RPUSH', KEYS[2], silence)
    write('LTRIM', KEYS[2], -32, -1)
    silence = false
  end
  -- However many workers there are, the pulse is written only a few times a second.
  if math.abs(now - last) >= 200 then write('SET', KEYS[1], now) end
end
write_planned()
return { redis.call('LRANGE', KEYS[2], 0, -1), silence }

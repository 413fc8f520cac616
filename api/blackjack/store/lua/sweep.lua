#!lua
-- Notes that the service is up, records a long silence as an outage, and leases the deadlines that are due.
-- KEYS: deadlines, pulse, outages. ARGV: how many to lease, the lease, the pulse's interval, and the
-- silence that counts as an outage, in milliseconds; then how many replicas a commit waits for.
-- Returns the leased names and the latest outages.

if redis.call('EXISTS', KEYS[1]) == 0 then return { {}, {} } end
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local last = tonumber(redis.call('GET', KEYS[2]))
local outage = last and now - last > tonumber(ARGV[4]) and string.format('%d-%d', last, now)

-- With too few replicas every move is answered 503, so to a player the service is down.
if ARGV[5] ~= '0' then
  local _, keeping_up = string.gsub(redis.call('INFO', 'replication'), 'state=online,offset=%d+,lag=[012]%D', '')
  if keeping_up < tonumber(ARGV[5]) then
    local outages = redis.call('LRANGE', KEYS[3], 0, -1)
    if outage then outages[#outages + 1] = outage end
    return { {}, outages }
  end
end

if outage then
  redis.call('RPUSH', KEYS[3], outage)
  redis.call('LTRIM', KEYS[3], -32, -1)
end
if not last or math.abs(now - last) >= tonumber(ARGV[3]) then redis.call('SET', KEYS[2], now) end

local due = redis.call('ZRANGE', KEYS[1], '-inf', now, 'BYSCORE', 'LIMIT', 0, ARGV[1])
for _, name in ipairs(due) do redis.call('ZADD', KEYS[1], now + ARGV[2], name) end
return { due, redis.call('LRANGE', KEYS[3], 0, -1) }

#!lua
-- Counts a guest's request against several limits. If any limit is reached, none is counted, so a refusal is free.
-- KEYS: the counters. ARGV: their period in milliseconds, then the limit of each.
-- Returns 0, or the milliseconds until there is room.

local wait = 0
for i, key in ipairs(KEYS) do
  if tonumber(redis.call('GET', key) or 0) >= tonumber(ARGV[i + 1]) then
    wait = math.max(wait, redis.call('PTTL', key), 1)
  end
end
if wait > 0 then return wait end

for _, key in ipairs(KEYS) do
  local count = redis.call('GET', key)
  if count then write('SET', key, count + 1, 'KEEPTTL') else write('SET', key, 1, 'PX', ARGV[1]) end
end
return 0

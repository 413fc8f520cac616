#!lua
-- Adds the requests that one worker served to each player's rate limit bucket. A bucket's level is its key's time to
-- live, so it drains by itself.
-- KEYS: the buckets. ARGV: what to add to each, in milliseconds. Returns each bucket's new level.

local levels = {}
for i, key in ipairs(KEYS) do
  levels[i] = math.max(redis.call('PTTL', key), 0) + ARGV[i]
  write('SET', key, '', 'PX', string.format('%d', levels[i]))
end
return levels

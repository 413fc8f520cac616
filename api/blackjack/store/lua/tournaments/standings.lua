#!lua flags=no-writes
-- Reads a page of a tournament's standings, at one instant.
-- KEYS: the standings. ARGV: the count, the highest score to include, and then where the page is: `from` and an offset,
-- `after` and a member and its score, or `around` and a member.
-- Returns how many entries are ahead of the page, how many have a better score than its first, how many there are in all,
-- and the page's members, each followed by its score.

local standings, count, how = KEYS[1], tonumber(ARGV[1]), ARGV[3]
local total = redis.call('ZCOUNT', standings, '-inf', ARGV[2])

local start = 0
if how == 'from' then
  start = tonumber(ARGV[4])
elseif how == 'after' then
  -- The member may have moved since the page before, so its old place is searched for among those with its old score.
  local member, score = ARGV[4], ARGV[5]
  start = redis.call('ZCOUNT', standings, '-inf', '(' .. score)
  local stop = redis.call('ZCOUNT', standings, '-inf', score)
  while start < stop do
    local middle = math.floor((start + stop) / 2)
    if redis.call('ZRANGE', standings, middle, middle)[1] <= member then start = middle + 1 else stop = middle end
  end
else
  local place = redis.call('ZRANK', standings, ARGV[4])
  if not place or place >= total then return { 0, 0, 0, {} } end
  start = math.max(math.min(place - math.floor(count / 2), total - count), 0)
end

if start >= total then return { start, start, total, {} } end
local page = redis.call('ZRANGE', standings, start, math.min(start + count, total) - 1, 'WITHSCORES')
return { start, redis.call('ZCOUNT', standings, '-inf', '(' .. page[2]), total, page }

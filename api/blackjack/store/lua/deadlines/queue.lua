-- A queue is a sorted set of names, each scored by when it is due.
local function soonest(queue) return tonumber(redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2]) end

-- Takes names that are due, by making them due again when their lease is over. It writes at once.
local function lease_due(queue, now, most, lease_ms)
  local due = redis.call('ZRANGE', queue, '-inf', now, 'BYSCORE', 'LIMIT', 0, most)
  for _, name in ipairs(due) do write('ZADD', queue, now + lease_ms, name) end
  write_planned()
  return due
end

-- Leasing due work from a queue, which is a sorted set of names, each scored by when it is due.
-- A book's deadlines are one such queue, and each external wallet's pending calls are another.

local function soonest(queue) return tonumber(redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2]) end

-- Leases names that are due by moving them to the end of their lease, so another worker gets them if this one dies.
-- The writes are made at once, so the caller can read the queue again.
local function lease_due(queue, now, most, lease_ms)
  local due = redis.call('ZRANGE', queue, '-inf', now, 'BYSCORE', 'LIMIT', 0, most)
  for _, name in ipairs(due) do write('ZADD', queue, now + lease_ms, name) end
  write_planned()
  return due
end

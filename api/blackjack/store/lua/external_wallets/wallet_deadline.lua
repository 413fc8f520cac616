-- Sets an external wallet's one entry among the book's deadlines to the time of its next call, and announces it.
local function schedule_wallet(deadlines, queue, wallet, now)
  local due_at = soonest(queue)
  if not due_at then return write('ZREM', deadlines, wallet) end
  write('ZADD', deadlines, due_at, wallet)
  write('PUBLISH', deadlines, string.format('%d', math.max(due_at - now, 0)))
end

-- An external wallet has one place among the book's deadlines, which is never later than its next call.
local function set_alarm(deadlines, queue, wallet, now)
  local due_at = soonest(queue)
  if not due_at then return write('ZREM', deadlines, wallet) end
  write('ZADD', deadlines, due_at, wallet)
  write('PUBLISH', deadlines, string.format('%d', math.max(due_at - now, 0)))
end

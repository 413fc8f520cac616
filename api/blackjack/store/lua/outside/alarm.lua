-- An outside wallet has one place among the book's deadlines, which is never later than its next call.
local function set_alarm(deadlines, queue, wallet, now)
  local soonest = redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2]
  if not soonest then return write('ZREM', deadlines, wallet) end
  write('ZADD', deadlines, soonest, wallet)
  write('PUBLISH', deadlines, string.format('%d', math.max(soonest - now, 0)))
end

local function now_ms()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

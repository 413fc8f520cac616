#!lua flags=allow-oom
-- Counts a pending credit's failure and sets when to send it again, unless it has been accepted meanwhile.
-- KEYS: the deadlines, the due calls, their failures. ARGV: the wallet's name, the credit's, and the milliseconds to wait.

if not redis.call('ZMSCORE', KEYS[2], ARGV[2])[1] then return 0 end
local now = now_ms()
write('ZADD', KEYS[2], now + ARGV[3], ARGV[2])
write('HINCRBY', KEYS[3], ARGV[2], 1)
write_planned()
schedule_wallet(KEYS[1], KEYS[2], ARGV[1], now)
return 1

#!lua flags=allow-oom
-- Leases the calls to an external wallet that are due.
-- KEYS: the deadlines, the due calls, their failures. ARGV: the wallet's name, how many, and the lease in milliseconds.
-- Returns each call's name and how often it has failed.

local now, leased = now_ms(), {}
for i, name in ipairs(lease_due(KEYS[2], now, ARGV[2], ARGV[3])) do
  leased[2 * i - 1], leased[2 * i] = name, redis.call('HGET', KEYS[3], name) or 0
end
schedule_wallet(KEYS[1], KEYS[2], ARGV[1], now)
return leased

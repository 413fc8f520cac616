#!lua
-- Adds a try to a webhook's list, and drops the oldest. Returns 0, with nothing written, if the book's webhooks have
-- changed since they were read: the list of a deleted webhook must not come back.
local webhooks, attempts = KEYS[1], KEYS[2]
local head_as_read, attempt, most = ARGV[1], ARGV[2], ARGV[3]
if redis.call('GETRANGE', webhooks, 0, #head_as_read - 1) ~= head_as_read then return 0 end
write('RPUSH', attempts, attempt)
write('LTRIM', attempts, -tonumber(most), -1)
return 1

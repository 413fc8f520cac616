#!lua flags=allow-oom
-- Asks the next commit to wake the archiver.
-- KEYS: the link, the outbox, the ledger's head. ARGV: the last token and the ledger's last seq, as they were seen.
-- Returns 0, having done nothing, if either has changed.

if redis.call('HGET', KEYS[1], 'token') ~= ARGV[1] then return 0 end
if string.match(redis.call('GET', KEYS[3]) or '0', '%d+') ~= ARGV[2] then return 0 end
redis.call('HSETNX', KEYS[1], 'asleep', 1)
return 1

#!lua flags=allow-oom
-- Closes a book, unless it has changed since it was looked at. KEYS: its terms, its link, its ledger's head.
-- ARGV: the value for the terms; then the link's token and the ledger's last seq, as they were seen.
-- Returns 0, having done nothing, if either has changed or a rebuild has closed the book already.

if redis.call('GET', KEYS[1]) == 'closed: rebuilding' then return 0 end
if (redis.call('HGET', KEYS[2], 'token') or '') ~= ARGV[2] then return 0 end
if string.match(redis.call('GET', KEYS[3]) or '0', '%d+') ~= ARGV[3] then return 0 end
redis.call('SET', KEYS[1], ARGV[1])
return 1

#!lua flags=allow-oom
-- Moves a book's mark, the outbox entry up to which history may be trimmed, and trims the outbox up to it.
-- KEYS: the link, the outbox. ARGV: the entry's number and token.
-- Returns 0, having done nothing, unless the outbox has that very entry.

local entry = redis.call('XRANGE', KEYS[2], ARGV[1], ARGV[1])[1]
if not entry or entry[2][2] ~= ARGV[2] or redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
write('HSET', KEYS[1], 'mark', ARGV[1], 'mark_token', ARGV[2])
write('XTRIM', KEYS[2], 'MINID', string.format('%d', ARGV[1] + 1))
return 1

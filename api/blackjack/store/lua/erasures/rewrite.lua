#!lua flags=allow-oom
-- Replaces a document during an erasure. KEYS: the document; then, for a round, the steps stored beside it.
-- ARGV: the document's head as read, and its new data.
-- Returns 0, having done nothing, if it has changed.

if redis.call('GETRANGE', KEYS[1], 0, 8) ~= ARGV[1] then return 0 end
write('SET', KEYS[1], ARGV[2])
if KEYS[2] then write('DEL', KEYS[2]) end
return 1

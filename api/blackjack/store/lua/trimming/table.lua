#!lua flags=allow-oom
-- Deletes a table whose events, rounds and overflow tables have gone.
-- KEYS: its document, its events, its rounds, its overflow tables, its table group, its invite, the deadlines, then
-- its indexes.
-- ARGV: the document's head as it was read, its member, its name.

if redis.call('GETRANGE', KEYS[1], 0, 8) ~= ARGV[1] or redis.call('EXISTS', KEYS[2], KEYS[3], KEYS[4]) > 0 then return 0 end
note_newest('newest_table', ARGV[2])
write('ZREM', KEYS[7], ARGV[3])
for i = 8, #KEYS do write('ZREM', KEYS[i], ARGV[2]) end
write('DEL', KEYS[1], KEYS[5], KEYS[6])
return 1

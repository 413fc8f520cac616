#!lua flags=allow-oom
-- Sets fields of a book's link to its archive.
-- KEYS: the link. ARGV: the source that it must have, then fields and values.

if redis.call('HGET', KEYS[1], 'source') == ARGV[1] then redis.call('HSET', KEYS[1], unpack(ARGV, 2)) end

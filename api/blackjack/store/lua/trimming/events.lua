#!lua flags=allow-oom
-- Deletes a table's oldest events. KEYS: their stream. ARGV: the first id to keep.

if redis.call('XRANGE', KEYS[1], ARGV[1], '+', 'COUNT', 1)[1] then
  write('XTRIM', KEYS[1], 'MINID', ARGV[1])
else
  write('DEL', KEYS[1])
end
return 1

#!lua flags=allow-oom
-- Gives a book an archive, unless it has one. KEYS: its link. ARGV: the database, the source and the first token.
-- Returns the link.

if redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('HSET', KEYS[1], 'database', ARGV[1], 'source', ARGV[2], 'head', 0, 'token', ARGV[3], 'mark', 0,
    'mark_token', ARGV[3])
end
return redis.call('HGETALL', KEYS[1])

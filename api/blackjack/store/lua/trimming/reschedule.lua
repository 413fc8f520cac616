#!lua flags=allow-oom
-- Changes members of one of the trimmer's sorted sets. Each change rests on a table as it was read, and is left out if
-- that table has changed since.
-- KEYS: the set, then each table. ARGV, for each table: its head as it was read, the member, and its score or '' to remove it.

for i = 2, #KEYS do
  local head, member, score = unpack(ARGV, 3 * i - 5, 3 * i - 3)
  if redis.call('GETRANGE', KEYS[i], 0, 8) == head then
    if score == '' then write('ZREM', KEYS[1], member) else write('ZADD', KEYS[1], score, member) end
  end
end
return 1

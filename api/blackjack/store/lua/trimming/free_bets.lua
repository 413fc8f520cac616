#!lua flags=allow-oom
-- Deletes grants of free bets, except any that has changed since it was read.
-- KEYS: for each, its document, its sets of digests level by level, and its indexes.
-- ARGV: how many levels and how many indexes, and then for each its head as read, its digest and its member.

local levels, indexes = tonumber(ARGV[1]), tonumber(ARGV[2])
for i = 3, #ARGV, 3 do
  local document = (i - 3) / 3 * (1 + levels + indexes) + 1
  if redis.call('GETRANGE', KEYS[document], 0, 8) == ARGV[i] then
    keep_digest(document + 1, levels, ARGV[i + 1])
    write('DEL', KEYS[document])
    for index = 1, indexes do write('ZREM', KEYS[document + levels + index], ARGV[i + 2]) end
    write_planned()
  end
end
return 1

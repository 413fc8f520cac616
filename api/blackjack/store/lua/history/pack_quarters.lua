#!lua flags=allow-oom
-- Replaces a day's tallies by quarter with one packed field, unless a commit has added to them since they were read.
-- KEYS: their hash. ARGV: the packed field's name and value, then each field and value that was read.

if redis.call('HLEN', KEYS[1]) * 2 ~= #ARGV - 2 then return 0 end
for i = 3, #ARGV, 2 do
  if redis.call('HGET', KEYS[1], ARGV[i]) ~= ARGV[i + 1] then return 0 end
end
write('DEL', KEYS[1])
write('HSET', KEYS[1], ARGV[1], ARGV[2])
return 1

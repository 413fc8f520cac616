#!lua flags=allow-oom
-- Strikes off a debt that its wallet has accepted, once.
-- KEYS: the debt; the due calls, the pending ones and their failures; the player's calls and their wallet.
-- ARGV: the debt's name, and its member among the player's; the fields for the last word, what is owed and how much
-- has been repaid; the balance, and the change in what is owed.

if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
write('DEL', KEYS[1])
write('ZREM', KEYS[2], ARGV[1])
write('ZREM', KEYS[3], ARGV[1])
write('HDEL', KEYS[4], ARGV[1])
write('ZREM', KEYS[5], ARGV[2])
write('HSET', KEYS[6], ARGV[3], ARGV[6])
if ARGV[7] ~= '0' then
  write('HINCRBY', KEYS[6], ARGV[4], ARGV[7])
  write('HINCRBY', KEYS[6], ARGV[5], 1)
end
return 1

#!lua flags=allow-oom
-- Strikes off a debt that its wallet has accepted, once.
-- KEYS: the debt; the due calls, the pending ones and their failures; the player's calls and their wallet.
-- ARGV: the debt's name, and its member among the player's; the field for the last word, and the balance; the field
-- for the count of debts repaid; the change in what is owed, and then each field that it applies to.

if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
write('DEL', KEYS[1])
write('ZREM', KEYS[2], ARGV[1])
write('ZREM', KEYS[3], ARGV[1])
write('HDEL', KEYS[4], ARGV[1])
write('ZREM', KEYS[5], ARGV[2])
write('HSET', KEYS[6], ARGV[3], ARGV[4])
if ARGV[6] ~= '0' then
  for i = 7, #ARGV do write('HINCRBY', KEYS[6], ARGV[i], ARGV[6]) end
  write('HINCRBY', KEYS[6], ARGV[5], 1)
end
return 1

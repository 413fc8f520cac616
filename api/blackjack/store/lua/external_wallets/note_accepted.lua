#!lua flags=allow-oom
-- Deletes a pending credit that its wallet has accepted. A repeat changes nothing.
-- KEYS: the credit; the wallet's due calls, pending calls and failure counts; the player's calls and wallet hash.
-- ARGV: the credit's name, and its member among the player's calls; the field for the last known balance, and the
-- balance; the field that counts accepted credits; the change in what is owed, and then each field that it applies to.

-- The member tells a rollback from its debit, which has the same name and comes back if Redis loses writes.
if redis.call('EXISTS', KEYS[1]) == 0 or not redis.call('ZMSCORE', KEYS[5], ARGV[2])[1] then return 0 end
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

#!lua flags=allow-oom
-- Keeps what an external wallet said of a player, unless there is no such player, or it has accepted a debt since it
-- was asked: that answer may be the later one, and has the money in it.
-- KEYS: their account and their wallet. ARGV: the word's field, and the balance; the field for the count of debts repaid,
-- and that count from before the wallet was asked.

if redis.call('EXISTS', KEYS[1]) == 1 and (redis.call('HGET', KEYS[2], ARGV[3]) or '0') == ARGV[4] then
  write('HSET', KEYS[2], ARGV[1], ARGV[2])
end
return 0

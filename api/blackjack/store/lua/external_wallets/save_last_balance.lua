#!lua flags=allow-oom
-- Saves the balance that an external wallet gave as the player's last known balance. It does not if the player is gone,
-- or if a credit was accepted since the wallet was asked, because the answer to that credit may be the newer one.
-- KEYS: the player's account and wallet hash. ARGV: the field for the last known balance, and the balance; the field that
-- counts accepted credits, and that count from before the wallet was asked.

if redis.call('EXISTS', KEYS[1]) == 1 and (redis.call('HGET', KEYS[2], ARGV[3]) or '0') == ARGV[4] then
  write('HSET', KEYS[2], ARGV[1], ARGV[2])
end
return 0

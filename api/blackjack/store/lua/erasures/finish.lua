#!lua flags=allow-oom
-- Ends an erasure, by moving the player's remaining keys to their alias.
-- KEYS: the link, the outbox, the ledger's head, the players, the erasures; then pairs of the player's key and the
-- alias's, the accounts first. ARGV: the account's head as read, the player, the alias, the alias's account, and
-- the token and the data of an outbox entry. Returns 0, having done nothing, if the account has changed.

local head, previous, asleep = unpack(redis.call('HMGET', KEYS[1], 'head', 'token', 'asleep'))
if not head or redis.call('GETRANGE', KEYS[6], 0, 8) ~= ARGV[1] then return 0 end
local ledger_seq = string.match(redis.call('GET', KEYS[3]) or '0', '%d+')

for i = 8, #KEYS, 2 do
  if redis.call('EXISTS', KEYS[i]) == 1 then write('RENAME', KEYS[i], KEYS[i + 1]) end
end
write('SET', KEYS[7], ARGV[4])
write('ZADD', KEYS[4], 0, ARGV[3])
append_to_outbox(write, KEYS[1], KEYS[2], head, previous, ARGV[5], ledger_seq, ARGV[6])
write('ZREM', KEYS[4], ARGV[2])
write('ZREM', KEYS[5], ARGV[2])
write('DEL', KEYS[6])
if asleep then wake_archiver(write, KEYS[1], KEYS[2]) end
return 1

#!lua flags=allow-oom
-- Adds an outbox entry outside a commit. KEYS: the link, the outbox, the ledger's head. ARGV: the entry's
-- token and its packed content.

local head, previous, asleep = unpack(redis.call('HMGET', KEYS[1], 'head', 'token', 'asleep'))
if not head then return end
local ledger_seq = string.match(redis.call('GET', KEYS[3]) or '0', '%d+')
append_to_outbox(write, KEYS[1], KEYS[2], head, previous, ARGV[1], ledger_seq, ARGV[2])
if asleep then wake_archiver(write, KEYS[1], KEYS[2]) end

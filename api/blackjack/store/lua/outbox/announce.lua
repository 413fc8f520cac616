#!lua flags=allow-oom
-- An outbox entry that no commit made. KEYS: the link, the outbox, the ledger's head. ARGV: its token and its news.

local head, previous, asleep = unpack(redis.call('HMGET', KEYS[1], 'head', 'token', 'asleep'))
if not head then return end
local ledger_seq = string.match(redis.call('GET', KEYS[3]) or '0', '%d+')
append_to_outbox(KEYS[1], KEYS[2], head, previous, ARGV[1], ledger_seq, ARGV[2])
if asleep then wake_archiver(KEYS[1], KEYS[2]) end

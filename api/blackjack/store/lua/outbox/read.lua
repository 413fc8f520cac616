#!lua flags=no-writes
-- Reads a page of the outbox.
-- KEYS: the link, the outbox, the ledger's head. ARGV: the number of the entry to follow, and how many.
-- Returns the time, the link, the ledger's last seq, that entry's token, and the entries after it.

local time = redis.call('TIME')
local mark, token = unpack(redis.call('HMGET', KEYS[1], 'mark', 'mark_token'))
if mark ~= ARGV[1] then
  local entry = redis.call('XRANGE', KEYS[2], ARGV[1], ARGV[1])[1]
  token = entry and entry[2][2] or false
end
local entries = {}
if ARGV[2] ~= '0' then
  entries = redis.call('XRANGE', KEYS[2], string.format('%d', ARGV[1] + 1), '+', 'COUNT', ARGV[2])
end
local ledger_seq = string.match(redis.call('GET', KEYS[3]) or '0', '%d+')
return { time[1] * 1000 + math.floor(time[2] / 1000), redis.call('HGETALL', KEYS[1]), ledger_seq, token, entries }

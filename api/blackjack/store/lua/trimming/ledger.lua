#!lua flags=allow-oom
-- Deletes the oldest entries of the ledger, and adds their amounts to the players' opening balances.
-- KEYS: the ledger, the trimmed mark; then for each player their ledger index and their opening balances.
-- ARGV: the mark's seq as it was read; then for the mark, and for each player, the seq to trim up to,
-- how many amounts to add, and each amount's field and value. The mark's time comes last.
-- Returns 0, having done nothing, if another worker has moved the mark.

if (redis.call('HGET', KEYS[2], 'seq') or '0') ~= ARGV[1] then return 0 end

local arg = 2
local function carry_forward(key)
  local seq, amounts = ARGV[arg], tonumber(ARGV[arg + 1])
  write('HSET', key, 'seq', seq)
  for i = 1, amounts do write('HINCRBY', key, ARGV[arg + 2 * i], ARGV[arg + 2 * i + 1]) end
  arg = arg + 2 + 2 * amounts
  return tonumber(seq)
end

local last = carry_forward(KEYS[2])
write('HSET', KEYS[2], 'at', ARGV[#ARGV])
write('XTRIM', KEYS[1], 'MINID', string.format('%d', last + 1))
for key = 3, #KEYS, 2 do
  carry_forward(KEYS[key + 1])
  local gone = 0
  while (tonumber(redis.call('LINDEX', KEYS[key], gone)) or math.huge) <= last do gone = gone + 1 end
  write('LTRIM', KEYS[key], gone, -1)
end
return 1

#!lua
-- Writes all that a request changes, if all that it relied on still holds.
-- KEYS and ARGV are read in step, in the order that commit.py lays them out.
-- Returns false if anything has changed since it was read; otherwise the stamp and each wallet's balance.

local receipt, receipt_seconds, epoch, at, entry, postings = unpack(ARGV, 1, 6)
local documents, wallets, posted, writes = tonumber(ARGV[7]), tonumber(ARGV[8]), tonumber(ARGV[9]), ARGV[10]
local outbox_entry, token, digest, buckets = ARGV[11], ARGV[12], ARGV[13], tonumber(ARGV[14])
local document_key, document_arg = 8 + buckets, 16
local wallet_key, wallet_arg = document_key + documents, document_arg + 3 * documents

if redis.call('EXISTS', KEYS[1]) == 1 then return false end
if epoch ~= '' and current_epoch(KEYS[6]) ~= epoch then return false end
for i = 0, buckets - 1 do
  if redis.call('SISMEMBER', KEYS[8 + i], digest) == 1 then return false end
end
local terms_changed = (redis.call('GET', KEYS[7]) or '') ~= ARGV[15]
for i = 0, documents - 1 do
  local arg = document_arg + 3 * i
  if terms_changed or ARGV[arg + 2] ~= '2' then
    if redis.call('GETRANGE', KEYS[document_key + i], '0', '8') ~= ARGV[arg] then return false end
  end
end

-- What HINCRBY will take, and so far from overflowing that Lua's own sums are exact.
local function amount(wallet, text)
  if not text or text == '0' then return 0 end
  if #text > 15 or not string.find(text, '^%-?[1-9]%d*$') then damaged(wallet, 'holds something that is no amount') end
  return tonumber(text)
end

-- True if the ledger has moved on to another quarter of an hour since this commit's read. Its rows would then be dated in
-- one period and its round or transfer in the one before, and reports would not agree with the ledger. `quarter_of` in
-- periods.py says where a quarter starts. If Redis's clock has gone back, reading again would not help.
local function is_overtaken(read_at, ledger_at)
  if ledger_at <= read_at or ledger_at - read_at > 60000 then return false end
  local past = read_at % 900000
  return (past == 0 or ledger_at >= read_at - past + 900000) and ledger_at <= now_ms()
end

local balances = {}
for i = 0, wallets - 1 do
  local key = KEYS[wallet_key + 2 * i]
  local currency, needs, room, change, in_play_change, at_risk = unpack(ARGV, wallet_arg + 6 * i, wallet_arg + 6 * i + 5)
  local funds = redis.call('HMGET', key, currency, currency .. ':in_play')
  local available, in_play = amount(key, funds[1]), amount(key, funds[2])
  if needs ~= '0' and available < tonumber(needs) then return false end
  if room ~= '' and available + in_play > tonumber(room) then return false end
  if at_risk ~= '' then
    local lost = amount(key, redis.call('HGET', key, currency .. ':lost'))
    if lost + in_play > tonumber(at_risk) then return false end
  end
  available = available + amount(key, change)
  amount(key, in_play_change)
  if i < posted then balances[i + 1] = available end
end
-- The book says whether it has an archive, so that every worker agrees.
local outbox_head, outbox_token, asleep
if entry ~= '' or outbox_entry ~= '' then
  outbox_head, outbox_token, asleep = unpack(redis.call('HMGET', KEYS[4], 'head', 'token', 'asleep'))
end
local last_seq, last_at, seq, ledger_id
if entry ~= '' or outbox_head then
  last_seq, last_at = string.match(redis.call('GET', KEYS[3]) or '0-0', '(%d+)-(%d+)')
end
if entry ~= '' then
  if is_overtaken(tonumber(at), tonumber(last_at)) then return false end
  seq = last_seq + postings
  -- Times never go back along the ledger, so that it can be searched by time.
  ledger_id = string.format('%d-%d', seq, math.max(at, last_at))
end

local stamp = ''
if seq then
  write('XADD', KEYS[2], ledger_id, 'e', entry, 'b', cmsgpack.pack(balances))
  write('SET', KEYS[3], ledger_id)
  local indexed = {}
  for i = 0, posted - 1 do
    local index = KEYS[wallet_key + 2 * i + 1]
    if not indexed[index] then write('RPUSH', index, string.format('%d', seq)) end
    indexed[index] = true
  end
  stamp = struct.pack('>i8i8', seq, balances[posted] or 0)
end
for i = 0, wallets - 1 do
  local key, arg = KEYS[wallet_key + 2 * i], wallet_arg + 6 * i
  if i < posted then write('HINCRBY', key, ARGV[arg], ARGV[arg + 3]) end
  if ARGV[arg + 4] ~= '0' then write('HINCRBY', key, ARGV[arg] .. ':in_play', ARGV[arg + 4]) end
end
for i = 0, documents - 1 do
  local data, stamped = ARGV[document_arg + 3 * i + 1], ARGV[document_arg + 3 * i + 2] == '1'
  if data ~= '' then write('SET', KEYS[document_key + i], stamped and data .. stamp or data) end
end
local key, arg = wallet_key + 2 * wallets, wallet_arg + 6 * wallets
for _ = 1, tonumber(writes) do
  local command, last = ARGV[arg], arg + 1 + ARGV[arg + 1]
  write(command, KEYS[key], unpack(ARGV, arg + 2, last))
  key, arg = key + 1, last + 1
end
if outbox_head and outbox_entry ~= '' then
  append_to_outbox(KEYS[4], KEYS[5], outbox_head, outbox_token, token, string.format('%d', seq or last_seq), outbox_entry)
end
if asleep then wake_archiver(KEYS[4], KEYS[5]) end
write('SET', KEYS[1], receipt, 'EX', receipt_seconds)
return { stamp, balances }

#!lua
-- Writes all that a request changes, if all that it relied on still holds.
-- Returns false if anything has changed since it was read; otherwise the stamp, and each posted wallet's balance.
--
-- ARGV[1] is the plan. commit_plan.py builds it, and says what each part means. The plan refers to keys by their positions in KEYS,
-- and to bytes by their positions in ARGV, because Redis's MessagePack has no type for bytes.
-- This runs for every move, and most of its time goes on making Lua objects. So it makes few tables and functions.

local last_compared, last_document, zeros, writes, epoch, wallets, stamped, ledger, outbox, history, receipt =
  unpack(cmsgpack.unpack(ARGV[1]), 1, 11)

-- KEYS[1] is `terms`. The documents follow it, and ARGV has the first bytes of each, one position later.
local terms = redis.call('GET', KEYS[1]) or ''
if terms ~= ARGV[2] then
  -- The book has been emptied or closed since the read. rebuilding/fence.py has these values.
  if terms == '' or terms == 'closed: lost' or terms == 'closed: rebuilding' then return false end
  last_compared = last_document
end
for i = 2, last_compared do
  if redis.call('GETRANGE', KEYS[i], '0', '8') ~= ARGV[i + 1] then return false end
end
if epoch and current_epoch(KEYS[epoch[1]]) ~= epoch[2] then return false end
for i = 1, #zeros, 4 do
  if redis.call(zeros[i], KEYS[zeros[i + 1]], unpack(ARGV, zeros[i + 2], zeros[i + 3])) ~= 0 then return false end
end
local receipt_place
if receipt then
  receipt_place = place_for_receipt(KEYS[receipt[1]], now_ms())
  if not receipt_place then return false end
end

local balances
if wallets then
  -- Reads an amount. It must be one that HINCRBY will take, and so far from overflowing that Lua's own sums are exact.
  local function amount(wallet, text)
    if not text or text == '0' then return 0 end
    if #text > 15 or not text:find('^%-?[1-9]%d*$') then damaged(wallet, 'holds something that is no amount') end
    return tonumber(text)
  end

  balances = {}
  for i = 1, #wallets do
    local position, currency, is_posted, change, in_play_change, needs, room, at_risk = unpack(wallets[i], 1, 8)
    local key = KEYS[position]
    local funds = redis.call('HMGET', key, currency, currency .. ':in_play')
    local available, in_play = amount(key, funds[1]), amount(key, funds[2])
    if needs > 0 and available < needs then return false end
    if room and available + in_play > room then return false end
    if at_risk and amount(key, redis.call('HGET', key, currency .. ':lost')) + in_play > at_risk then return false end
    if math.abs(change) >= 1e15 or math.abs(in_play_change) >= 1e15 then damaged(key, 'cannot take so large an amount') end
    if is_posted then balances[i] = available + change end
  end
end

-- The book says whether it has an archive, so that every worker agrees.
local outbox_head, outbox_token, asleep, last_seq, last_at
local ledger_head, link, outbox_key
if history then
  ledger_head, link, outbox_key = KEYS[history[1]], KEYS[history[2]], KEYS[history[3]]
  outbox_head, outbox_token, asleep = unpack(redis.call('HMGET', link, 'head', 'token', 'asleep'))
end
if ledger or outbox_head then last_seq, last_at = (redis.call('GET', ledger_head) or '0-0'):match('(%d+)-(%d+)') end

local stamp, ledger_id = ''
if ledger then
  local at, seq = ledger[3], last_seq + ledger[4]
  last_at = tonumber(last_at)
  -- The commit is refused if the ledger has moved on to another quarter of an hour since its read. Its rows would be dated
  -- in one period and its round or transfer in the one before, and reports would not agree with the ledger. `quarter_of` in
  -- periods.py says where a quarter starts. If Redis's clock has gone back, reading again would not help.
  if last_at > at and last_at - at <= 60000 then
    local past = at % 900000
    if (past == 0 or last_at >= at - past + 900000) and last_at <= now_ms() then return false end
  end
  -- Times never go back along the ledger, so that it can be searched by time.
  last_seq, ledger_id = string.format('%d', seq), string.format('%d-%d', seq, math.max(at, last_at))
  stamp = struct.pack('>i8i8', seq, balances and balances[#balances] or 0)
  for i = 1, #stamped do ARGV[stamped[i]] = ARGV[stamped[i]] .. stamp end
end

-- The first pass checks every write, and the second makes them.
for pass = 1, 2 do
  local write = pass == 1 and check_write or redis.call
  if ledger then
    if pass == 2 then write_first('XADD', KEYS[ledger[1]], ledger_id, 'e', ARGV[ledger[2]], 'b', cmsgpack.pack(balances or {})) end
    write('SET', ledger_head, ledger_id)
    for i = 5, #ledger do write('RPUSH', KEYS[ledger[i]], last_seq) end
  end
  for i = 1, #writes, 4 do
    local command, key, first, last = writes[i], KEYS[writes[i + 1]], writes[i + 2], writes[i + 3]
    if command ~= 'HINCRBY' then
      if last - first > 7000 then error('This is more than Lua can pass to a command.') end
      write(command, key, unpack(ARGV, first, last))
    elseif pass == 1 then
      check_write(command, key, ARGV[first], ARGV[first + 1])
    else
      for field = first, last, 2 do redis.pcall(command, key, ARGV[field], ARGV[field + 1]) end
    end
  end
  if receipt then add_receipt(write, receipt_place, ARGV[receipt[2]], receipt[3]) end
  if outbox_head and outbox then
    append_to_outbox(write, link, outbox_key, outbox_head, outbox_token, ARGV[outbox], last_seq, ARGV[outbox + 1])
  end
  if asleep then wake_archiver(write, link, outbox_key) end
end
if balances then return { stamp, unpack(balances) } end
return { stamp }

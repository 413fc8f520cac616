-- Writes all that a request changes, if all that it relied on still holds.
-- Returns false if anything has changed since it was read. Otherwise, if it made a ledger entry, it returns the stamp
-- followed by the posted wallets' balances in MessagePack, and if it made none, an empty string.
--
-- KEYS and ARGV are this commit's own. ARGV[1] is the plan: MessagePack values, one after another. commit_plan.py builds it,
-- and says what each part means. It refers to keys by their positions in KEYS, and to bytes by their positions in ARGV,
-- since Redis's MessagePack has no bytes.
-- This runs for every move, and much of its time goes on making tables. So it reads the plan a few values at a time.
local function commit(KEYS, ARGV)
  local plan, read = ARGV[1], cmsgpack.unpack_limit
  local at, last_compared, last_document, limits, wallets, writes, epoch_key, epoch, receipt_key, receipt, receipt_cost,
    ledger_head, link, outbox_key, outbox_entry, has_ledger = read(plan, 15)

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
  if epoch and current_epoch(KEYS[epoch_key]) ~= epoch then return false end
  for _ = 1, limits do
    local most, command, key, first, last
    at, most, command, key, first, last = read(plan, 5, at)
    if redis.call(command, KEYS[key], unpack(ARGV, first, last)) > most then return false end
  end
  local receipt_place
  if receipt then
    receipt_place = place_for_receipt(KEYS[receipt_key], now_ms())
    if not receipt_place then return false end
  end

  local balances
  if wallets > 0 then
    -- Reads an amount. It must be one that HINCRBY will take, and so far from overflowing that Lua's own sums are exact.
    local function amount(wallet, text)
      if not text or text == '0' then return 0 end
      if #text > 15 or not text:find('^%-?[1-9]%d*$') then damaged(wallet, 'holds something that is no amount') end
      return tonumber(text)
    end

    balances = {}
    for i = 1, wallets do
      local key, currency, is_posted, change, in_play_change, needs, room, at_risk
      at, key, currency, is_posted, change, in_play_change, needs, room, at_risk = read(plan, 8, at)
      key = KEYS[key]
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
  if link then
    outbox_head, outbox_token, asleep = unpack(redis.call('HMGET', KEYS[link], 'head', 'token', 'asleep'))
  end
  if has_ledger or outbox_head then last_seq, last_at = (redis.call('GET', KEYS[ledger_head]) or '0-0'):match('(%d+)-(%d+)') end

  local reply, ledger_key, ledger_entry, ledger_id = ''
  if has_ledger then
    local read_at, postings, stamped
    at, ledger_key, ledger_entry, read_at, postings, stamped = read(plan, 5, at)
    last_at = tonumber(last_at)
    -- The commit is refused if the ledger has moved on to another quarter of an hour since its read. Its rows would be dated
    -- in one period and its round or transfer in the one before, and reports would not agree with the ledger. `quarter_of` in
    -- periods.py says where a quarter starts. If Redis's clock has gone back, reading again would not help.
    if last_at > read_at and last_at - read_at <= 60000 then
      local past = read_at % 900000
      if (past == 0 or last_at >= read_at - past + 900000) and last_at <= now_ms() then return false end
    end
    local seq = last_seq + postings
    -- Times never go back along the ledger, so that it can be searched by time.
    last_seq, ledger_id = string.format('%d', seq), string.format('%d-%d', seq, math.max(read_at, last_at))
    -- The plan leaves the two arguments after the entry to be filled in here, and has writes that use them.
    ARGV[ledger_entry + 1], ARGV[ledger_entry + 2] = ledger_id, last_seq
    local stamp = struct.pack('>i8i8', seq, balances and balances[#balances] or 0)
    for i = 1, #stamped do ARGV[stamped[i]] = ARGV[stamped[i]] .. stamp end
    balances = cmsgpack.pack(balances or {})
    reply = stamp .. balances
  end

  -- The first pass checks every write, and the second makes them.
  local writes_at = at
  for pass = 1, 2 do
    local write = pass == 1 and check_write or redis.call
    if has_ledger and pass == 2 then write_first('XADD', KEYS[ledger_key], ledger_id, 'e', ARGV[ledger_entry], 'b', balances) end
    at = writes_at
    for _ = 1, writes do
      local command, key, first, last
      at, command, key, first, last = read(plan, 4, at)
      if command ~= 'HINCRBY' then
        if last - first > 7000 then error('This is more than Lua can pass to a command.') end
        write(command, KEYS[key], unpack(ARGV, first, last))
      elseif pass == 1 then
        check_write(command, KEYS[key], ARGV[first], ARGV[first + 1])
      else
        for field = first, last, 2 do redis.pcall(command, KEYS[key], ARGV[field], ARGV[field + 1]) end
      end
    end
    if receipt then add_receipt(write, receipt_place, ARGV[receipt], receipt_cost) end
    if outbox_head and outbox_entry then
      local token, content = ARGV[outbox_entry], ARGV[outbox_entry + 1]
      append_to_outbox(write, KEYS[link], KEYS[outbox_key], outbox_head, outbox_token, token, last_seq, content)
    end
    if asleep then wake_archiver(write, KEYS[link], KEYS[outbox_key]) end
  end
  return reply
end

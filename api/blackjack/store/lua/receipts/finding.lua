-- Looks for a receipt in its owner's small hashes. store/receipts.py describes the layout.
-- `search` is a whole key of the form that `keys.receipt_search` gives.
--
-- Returns a list: the receipt or false, then what the owner has spent on even days and on odd ones.
-- For a commit it also returns the receipt's field and, for the days of that `parity`, the first hash and the one with room.
local function find_receipt(search, parity)
  local prefix, path, field, owner = search:match('^([^}]*}:)receipt%-search:(%x+):([^:]*)(.*)')
  local result, first, last = { false, false, false }
  for day = 0, 1 do
    local stem = prefix .. (day == 0 and 'receipts:0' or 'receipts:1')
    local key, depth = stem .. owner, 0
    local found = redis.call('HMGET', key, field, 'full', 'spent')
    result[day + 2] = found[3]
    while found[2] and not found[1] and depth < #path do
      depth = depth + 1
      key = stem .. path:sub(1, depth) .. owner
      found = redis.call('HMGET', key, field, 'full')
    end
    result[1] = result[1] or found[1]
    if day == parity then first, last = stem .. owner, key end
  end
  return result, field, first, last
end

-- Where a receipt would go today, or nil if its owner has it already.
-- The commit looks again for itself, because a hash may have filled, or the day ended, since the request's read.
local function place_for_receipt(search, now)
  local DAY_MS = 86400000
  local today = math.floor(now / DAY_MS)
  local result, field, first, last = find_receipt(search, today % 2)
  if result[1] then return nil end
  -- This receipt and the fields `full` and `spent` must not take the hash past 128 fields.
  local fills = redis.call('HLEN', last) >= 125
  -- A search passes through a full hash, so that must outlast the hashes that take over from it.
  local expires_at = fills and (today + 2) * DAY_MS - 1 or now + DAY_MS
  return { field, first, last, fills, string.format('%d', expires_at) }
end

-- Adds the receipt unless it is empty, and adds any cost to what its owner has spent today.
local function add_receipt(write, place, receipt, cost)
  local field, first, last, fills, expires_at = unpack(place)
  if cost then write('HINCRBY', first, 'spent', cost) end
  if receipt ~= '' then write('HSET', last, field, receipt) end
  if receipt ~= '' and fills then write('HSET', last, 'full', '1') end
  if cost or receipt ~= '' then write('PEXPIREAT', last, expires_at) end
end

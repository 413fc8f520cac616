-- Reads a book's epoch: a number that is valid only in the memory of the Redis process that drew it. That process holds
-- it with the `raw` encoding.
-- Any copy, whether read from a file, sent to a replica or moved with its slot, gets the `int` encoding instead.
local function current_epoch(key)
  return redis.call('OBJECT', 'ENCODING', key) == 'raw' and redis.call('GET', key)
end

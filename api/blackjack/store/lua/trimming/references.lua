-- Keeps the digest of a reference whose document is being deleted, so that the reference cannot be used again.
-- Its sets are `levels` of the KEYS, from `first` on. Write the plan before the next call, whose choice of set must
-- count this digest.
local function keep_digest(first, levels, digest)
  -- Up to 512 integers, Redis keeps a set in 8 bytes each.
  local key = first
  while key < first + levels - 1 and redis.call('SCARD', KEYS[key]) >= 512 do key = key + 1 end
  write('SADD', KEYS[key], digest)
end

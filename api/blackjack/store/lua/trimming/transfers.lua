#!lua flags=allow-oom
-- Deletes transfers, and keeps a digest of each reference so that it cannot be used again.
-- KEYS: for each, its document and then its sets, level by level. ARGV: how many levels, then each digest.

local levels = tonumber(ARGV[1])
for i = 2, #ARGV do
  local document = (i - 2) * (levels + 1) + 1
  if redis.call('EXISTS', KEYS[document]) == 1 then
    -- Up to 512 integers, Redis keeps a set in 8 bytes each.
    local level = 1
    while level < levels and redis.call('SCARD', KEYS[document + level]) >= 512 do level = level + 1 end
    write('SADD', KEYS[document + level], ARGV[i])
    write('DEL', KEYS[document])
    -- Each transfer is written at once, because the next one's choice of set must count this digest.
    write_planned()
  end
end
return 1

#!lua flags=allow-oom
-- Deletes transfers and adjustments, and keeps a digest of each reference so that it cannot be used again.
-- KEYS: for each, its document, its sets level by level, and the index of its round's adjustments.
-- ARGV: how many levels, and then for each its digest, its reference, and its round's member, or '' for a transfer.

local levels = tonumber(ARGV[1])
for i = 2, #ARGV, 3 do
  local document = (i - 2) / 3 * (levels + 2) + 1
  if redis.call('EXISTS', KEYS[document]) == 1 then
    keep_digest(document + 1, levels, ARGV[i])
    write('DEL', KEYS[document])
    if ARGV[i + 2] ~= '' then
      write('ZREM', KEYS[document + levels + 1], ARGV[i + 1])
      note_newest('newest_adjusted_round', ARGV[i + 2])
    end
    -- Each one is written at once, because the next one's choice of set must count this digest.
    write_planned()
  end
end
return 1

-- Stops a trimming script, which then returns 0, if the book's mark has changed since the archive was checked.
-- Every trimming script has the book's link as its first key. Its first argument is the token at the mark that the
-- archive was seen to have, or '' for a book with no archive. Both are removed here, from KEYS and from ARGV.
local link = table.remove(KEYS, 1)
local mark_token = table.remove(ARGV, 1)
if (redis.call('HGET', link, 'mark_token') or '') ~= mark_token then return 0 end

-- Records the newest trimmed member, by which a reader that misses in Redis knows whether to ask the archive.
local function note_newest(field, member)
  if mark_token ~= '' and member > (redis.call('HGET', link, field) or '') then write('HSET', link, field, member) end
end

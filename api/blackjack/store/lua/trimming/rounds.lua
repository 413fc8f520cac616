#!lua flags=allow-oom
-- Deletes ended rounds, each with its place in every index.
-- KEYS and ARGV go in step: an index with the member to take out of it, or a document with ''.
-- The highest of their members comes last.

note_newest('newest_round', ARGV[#ARGV])
for i, key in ipairs(KEYS) do
  if ARGV[i] == '' then write('DEL', key) else write('ZREM', key, ARGV[i]) end
end
return 1

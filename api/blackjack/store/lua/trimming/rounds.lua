#!lua flags=allow-oom
-- Deletes ended rounds, or a tournament's entries, each with its place in every index.
-- KEYS and ARGV go in step: an index with the member to take out of it, or a document with ''.
-- Last come the field of the link that records how far these have been trimmed, and the member to record.

note_newest(ARGV[#ARGV - 1], ARGV[#ARGV])
for i, key in ipairs(KEYS) do
  if ARGV[i] == '' then write('DEL', key) else write('ZREM', key, ARGV[i]) end
end
return 1

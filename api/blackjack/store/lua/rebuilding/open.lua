#!lua flags=allow-oom
-- Opens a closed book. KEYS: its terms, its epoch. ARGV: the terms that closed it, its new terms, and the epoch that it
-- must still be in, or '' for any. Returns 0, having done nothing, if the terms or the epoch differ.

if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
if ARGV[3] ~= '' and current_epoch(KEYS[2]) ~= ARGV[3] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
return 1

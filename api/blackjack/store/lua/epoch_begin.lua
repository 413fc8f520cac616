#!lua flags=allow-oom
-- Begins an epoch, unless another process just has. KEYS: the epoch. ARGV: a random number. Returns the epoch.
-- It does not use `write`: if it stops halfway, no epoch has begun.

local epoch = current_epoch(KEYS[1])
if epoch then return epoch end
redis.call('SET', KEYS[1], ARGV[1])
local is_number = not current_epoch(KEYS[1])
-- APPEND changes the number's encoding to `raw`. It is not sent to the replicas or the append-only file.
redis.set_repl(redis.REPL_NONE)
redis.call('APPEND', KEYS[1], '')
redis.set_repl(redis.REPL_ALL)
if is_number and current_epoch(KEYS[1]) then return ARGV[1] end
redis.call('DEL', KEYS[1])
return redis.error_reply('ERR This server does not keep strings as Redis does, so a restart would go unnoticed')

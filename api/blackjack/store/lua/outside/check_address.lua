#!lua flags=allow-oom
-- Says whether an outside wallet may be called from the Redis at this address, and remembers the address if so.
-- KEYS: the wallet's addresses. ARGV: this address, the book's epoch, and 1 to trust the address in any case.

local is_known, epoch = unpack(redis.call('HMGET', KEYS[1], ARGV[1], 'epoch'))
-- An epoch does not survive copying, so a new address in the same epoch is another name for the same server.
local is_same_epoch = epoch == ARGV[2]
-- A wallet that release 1.1 stored has no address yet.
if epoch and not (is_known or is_same_epoch or ARGV[3] == '1') then return 0 end
if not (is_known and is_same_epoch) then write('HSET', KEYS[1], ARGV[1], 1, 'epoch', ARGV[2]) end
return 1

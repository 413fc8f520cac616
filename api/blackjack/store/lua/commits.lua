#!lua
-- Makes one or several commits of one book, one after another. Each is made whole or not at all, whatever becomes of
-- the others. redis_client/combining.py describes the arguments and the reply. ARGV[1], the book's prefix, is not needed.

local counts, replies, keys_before, args_before = ARGV[#ARGV], { false }, 0, 1
if tonumber(counts:match('%d+')) == #KEYS then
  -- A commit that is alone may be too large to copy.
  table.remove(ARGV, 1)
  return { false, commit(KEYS, ARGV) }
end

-- While a slot is moving, Redis refuses any command on a missing key. It starts a script only if all the keys are there, but
-- an earlier commit may have deleted one since. EXISTS meets that refusal before this commit has written anything.
-- Once EXISTS has been allowed on a missing key, the slot is known not to be moving.
local may_be_moving = true
local function check_and_commit(keys, args)
  if may_be_moving and keys_before > 0 then may_be_moving = redis.call('EXISTS', unpack(keys)) == #keys end
  return commit(keys, args)
end

for keys, args in counts:gmatch('(%d+),(%d+)') do
  local last_key, last_arg = keys_before + keys, args_before + args
  local ok, reply = pcall(check_and_commit,
    { unpack(KEYS, keys_before + 1, last_key) }, { unpack(ARGV, args_before + 1, last_arg) })
  if not ok then
    -- The ids that this commit checked were never written.
    checked_ids = nil
    reply = redis.error_reply(type(reply) == 'table' and reply.err or reply)
  end
  replies[#replies + 1], keys_before, args_before = reply, last_key, last_arg
end
return replies

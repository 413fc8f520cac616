-- Finds out whether a write would fail, without making it.
-- Redis does not roll a script back, so nothing may fail between its first write and its last.

local function damaged(key, reason) error(redis.error_reply('DAMAGED ' .. key .. ' ' .. reason)) end

-- By stream, the id of the last XADD that has been checked. The next must be above it.
local checked_ids

-- Raises an error if this command would fail. A script that makes a RENAME must check the key itself.
local function check_write(command, key, value, ...)
  local is_allowed
  if value then is_allowed = redis.acl_check_cmd(command, key, value, ...) else is_allowed = redis.acl_check_cmd(command, key) end
  if not is_allowed then error(redis.error_reply('NOPERM The user may not run ' .. command .. ' on ' .. key)) end
  -- A tally that cannot be added to must not stop a payout, so HINCRBY is made with `pcall`. The audit shows it instead.
  if command == 'SET' or command == 'HINCRBY' or command == 'DEL' or command == 'PUBLISH' or command == 'RENAME' then return end

  -- A command that gives a key's size fails on a key of another type. It costs less than TYPE, whose reply is a table.
  local initial, wanted, size = command:sub(1, 1)
  if initial == 'Z' then wanted, size = 'zset', redis.pcall('ZCARD', key)
  elseif initial == 'H' then wanted, size = 'hash', redis.pcall('HLEN', key)
  elseif initial == 'X' then wanted, size = 'stream', redis.pcall('XLEN', key)
  elseif initial == 'L' or command == 'RPUSH' then wanted, size = 'list', redis.pcall('LLEN', key)
  elseif command == 'SADD' then wanted, size = 'set', redis.pcall('SCARD', key)
  elseif command == 'APPEND' then wanted, size = 'string', redis.pcall('STRLEN', key)
  else
    assert(string.find(command, 'EXPIRE'), 'There is no check for this command.')
    assert(math.abs(value) < 2 ^ 53 and value % 1 == 0, 'This is no time to expire.')
    return
  end
  if type(size) == 'table' then
    local found = redis.call('TYPE', key).ok
    if found ~= wanted and found ~= 'none' then damaged(key, 'is a ' .. found .. ', not a ' .. wanted) end
    error(size)
  end

  if command == 'XADD' then
    checked_ids = checked_ids or {}
    local last = checked_ids[key] or size == 0 and redis.call('EXISTS', key) == 0 and '0-0'
    if not last then
      -- A stream remembers its last id even when every entry has been trimmed.
      local facts = redis.call('XINFO', 'STREAM', key)
      for i = 1, #facts, 2 do
        if facts[i] == 'last-generated-id' then
          last = facts[i + 1]
          break
        end
      end
    end
    local major, minor = value:match('^(%d+)-(%d+)$')
    local last_major, last_minor = last:match('(%d+)-(%d+)')
    local ahead = major - last_major
    if ahead < 0 or (ahead == 0 and minor - last_minor <= 0) then damaged(key, 'is already at ' .. last) end
    checked_ids[key] = value
  elseif command == 'APPEND' and size + #value > 2 ^ 29 then
    damaged(key, 'is as long as a string can be')
  end
end

-- Makes a script's first write, which can fail without harm. So it is checked only to explain a failure.
local function write_first(...)
  local reply = redis.pcall(...)
  if type(reply) == 'table' and reply.err then
    checked_ids = nil
    check_write(...)
    error(reply)
  end
end

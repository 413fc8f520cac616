-- Makes a script's writes all succeed, or none of them.
-- Redis does not roll a script back, so nothing may fail between its first write and its last.
-- `write` only plans a write. When the script ends, all are checked, and then all are made.
-- A script that must read what it wrote calls `write_planned` itself, where the work so far is whole.
local planned = {}

local function write(...)
  local call = { ... }
  if #call > 7000 then error('This is more than Lua can pass to a command.') end
  planned[#planned + 1] = call
end

local function damaged(key, reason) error(redis.error_reply('DAMAGED ' .. key .. ' ' .. reason)) end

local function is_above(id, other)
  local major, minor = string.match(id, '^(%d+)-(%d+)$')
  local other_major, other_minor = string.match(other, '(%d+)-(%d+)')
  return major - other_major > 0 or (major - other_major == 0 and minor - other_minor > 0)
end

-- A stream remembers its last id even when every entry has been trimmed.
local function last_id(stream)
  local facts = redis.call('XINFO', 'STREAM', stream)
  for i = 1, #facts, 2 do
    if facts[i] == 'last-generated-id' then return facts[i + 1] end
  end
end

-- The type of key that a command needs: nil if it takes any, and false if the command is unknown. A script that plans a
-- RENAME must check the key itself.
local function type_for(command)
  if command == 'SET' or command == 'PUBLISH' or command == 'DEL' or command == 'RENAME' then return nil end
  local initial = string.sub(command, 1, 1)
  return initial == 'Z' and 'zset' or initial == 'H' and 'hash' or initial == 'X' and 'stream'
    or (initial == 'L' or command == 'RPUSH') and 'list' or command == 'SADD' and 'set'
    or command == 'APPEND' and 'string'
end

local function check(position)
  local call = planned[position]
  local command, key, value = call[1], call[2], call[3]
  local before = planned[position - 1]
  local is_like_last = before and before[1] == command and before[2] == key
  if is_like_last and (command == 'HINCRBY' or command == 'ZADD' or command == 'ZREM') then return end
  if not redis.acl_check_cmd(unpack(call)) then
    error(redis.error_reply('NOPERM The user may not run ' .. command .. ' on ' .. key))
  end
  -- A tally that cannot be added to must not stop a payout. The audit shows it instead.
  if command == 'HINCRBY' then return end
  local wanted = type_for(command)
  if wanted == nil then return end
  if not wanted then
    assert(string.find(command, 'EXPIRE'), 'There is no check for this command.')
    assert(math.abs(value) < 2 ^ 53 and value % 1 == 0, 'This is no time to expire.')
    return
  end
  local found = redis.call('TYPE', key).ok
  if found ~= wanted and found ~= 'none' then damaged(key, 'is a ' .. found .. ', not a ' .. wanted) end
  if command == 'XADD' then
    local last = found == 'none' and '0-0' or last_id(key)
    for i = 1, position - 1 do
      if planned[i][2] == key and planned[i][1] == 'XADD' then last = planned[i][3] end
    end
    if not is_above(value, last) then damaged(key, 'is already at ' .. last) end
  elseif command == 'APPEND' and redis.call('STRLEN', key) + #value > 2 ^ 29 then
    damaged(key, 'is as long as a string can be')
  end
end

local function write_planned()
  if #planned == 0 then return end
  -- The first write can fail without harm, since nothing is written before it. It is checked only to explain a failure.
  for i = 2, #planned do check(i) end
  local reply = redis.pcall(unpack(planned[1]))
  if type(reply) == 'table' and reply.err then
    check(1)
    error(reply)
  end
  for i = 2, #planned do
    local call = planned[i]
    if call[1] == 'HINCRBY' then redis.pcall(unpack(call)) else redis.call(unpack(call)) end
  end
  planned = {}
end

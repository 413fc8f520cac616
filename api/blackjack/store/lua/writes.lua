-- Makes a script's writes all succeed, or none of them.
-- `write` only plans a write. When the script ends, all are checked, and then all are made.
-- A script that must read what it wrote calls `write_planned` itself, where the work so far is whole.
local planned = {}

local function write(...)
  local call = { ... }
  if #call > 7000 then error('This is more than Lua can pass to a command.') end
  planned[#planned + 1] = call
end

local function write_planned()
  if #planned == 0 then return end
  if planned[1][1] == 'XADD' then checked_ids = { [planned[1][2]] = planned[1][3] } end
  for i = 2, #planned do
    local call, before = planned[i], planned[i - 1]
    local command = call[1]
    local is_like_last = before[1] == command and before[2] == call[2]
    if not (is_like_last and (command == 'HINCRBY' or command == 'ZADD' or command == 'ZREM')) then
      check_write(unpack(call))
    end
  end
  write_first(unpack(planned[1]))
  for i = 2, #planned do
    local call = planned[i]
    if call[1] == 'HINCRBY' then redis.pcall(unpack(call)) else redis.call(unpack(call)) end
  end
  planned, checked_ids = {}, nil
end

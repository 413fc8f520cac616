#!lua
-- Adds what one worker served to each player's debt. A debt is its key's time to live, so it pays itself off.
-- KEYS: the debts. ARGV: what to add to each, in milliseconds. Returns each as it then stands.

local debts = {}
for i, key in ipairs(KEYS) do
  debts[i] = math.max(redis.call('PTTL', key), 0) + ARGV[i]
  write('SET', key, '', 'PX', string.format('%d', debts[i]))
end
return debts

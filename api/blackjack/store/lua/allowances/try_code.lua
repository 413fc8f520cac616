#!lua
-- Looks up an invite code, and counts it against the player if it is wrong. The look and the count are one step, so
-- guesses that are sent at once get no more looks than the limit.
-- KEYS: the player's count of wrong codes, and the code's document. ARGV: the count's period in milliseconds, and its limit.
-- Returns the milliseconds until the player may try again, or 0; and the document, if there is one.

local count = tonumber(redis.call('GET', KEYS[1]) or 0)
if count >= tonumber(ARGV[2]) then return { math.max(redis.call('PTTL', KEYS[1]), 1), false } end

local invite = redis.call('GET', KEYS[2])
if not invite then
  if count > 0 then write('SET', KEYS[1], count + 1, 'KEEPTTL') else write('SET', KEYS[1], 1, 'PX', ARGV[1]) end
end
return { 0, invite }

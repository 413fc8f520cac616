#!lua flags=no-writes
-- Finds where a player sits in a table group, and which of its overflow tables have a free seat.
-- KEYS: the index of the group's overflow tables, and the index of the player's tables.
-- ARGV: the first table's member in an index, the score of a full table, and how many tables to return.
-- Returns the player's table, the fullest overflow tables with a free seat, and the number of overflow tables.

local seat = redis.call('ZMSCORE', KEYS[2], ARGV[1])[1] and ARGV[1] or redis.call('ZINTER', 2, KEYS[1], KEYS[2])[1]
local roomy = redis.call('ZRANGE', KEYS[1], '-inf', '(' .. ARGV[2], 'BYSCORE', 'LIMIT', 0, ARGV[3])
return { seat or false, roomy, redis.call('ZCARD', KEYS[1]) }

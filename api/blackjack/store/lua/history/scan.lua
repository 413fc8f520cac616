#!lua flags=no-writes
-- One step of SCAN, on the server that holds KEYS[1]. ARGV: the cursor and the pattern.

return redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'COUNT', 1000)

#!lua flags=no-writes
-- Reads every API key, with the time.
return {redis.call('HGETALL', KEYS[1]), now_ms()}

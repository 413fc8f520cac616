#!lua flags=no-writes
-- Reads one API key, with the registry's epoch. KEYS: the API keys, the epoch. ARGV: the hash of the key's secret.
return { redis.call('HGET', KEYS[1], ARGV[1]), current_epoch(KEYS[2]) }

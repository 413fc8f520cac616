#!lua flags=allow-oom
-- Leaves an outside wallet with no address from which it may be called. KEYS: the wallet's addresses.
-- The field `epoch` stays, since a wallet without it takes the first address that it is used at.

write('DEL', KEYS[1])
write('HSET', KEYS[1], 'epoch', 'none')
return 0

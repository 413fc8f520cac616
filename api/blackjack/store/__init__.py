"""Everything that is kept in Redis: key names, the stored format, Lua scripts and notifications."""

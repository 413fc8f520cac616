"""Moving history from Redis to SQL, in a process of its own. No move ever waits for it."""

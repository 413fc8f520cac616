"""The use cases. Each reads from Redis, decides with the engine, and commits the result."""

"""The archive's data in Redis: each book's link to its database, and the outbox that commits append to."""

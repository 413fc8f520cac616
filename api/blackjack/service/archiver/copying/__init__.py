"""Copying a book's history from Redis to SQL, in the order of its outbox."""

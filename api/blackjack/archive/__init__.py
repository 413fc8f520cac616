"""The SQL archive: its schema, the code that writes history to it, and the queries that read it.

SQLAlchemy is slow to load, so this file and `errors` are all that a server without a database imports.
"""

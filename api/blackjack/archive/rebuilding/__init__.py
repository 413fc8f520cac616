"""The queries that read a book back from SQL, to rebuild it in Redis."""

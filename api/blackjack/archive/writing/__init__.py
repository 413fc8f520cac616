"""The archiver's writes to the database. Each change to a source's history is one transaction."""

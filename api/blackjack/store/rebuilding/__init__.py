"""Redis's side of rebuilding a book from the archive."""

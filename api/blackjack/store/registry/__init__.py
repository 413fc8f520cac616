"""Data shared by all operators: the list of books, and the API keys."""

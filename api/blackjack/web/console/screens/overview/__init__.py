"""The first page: what is wrong now, what is open, and today's play against last week's."""

"""Live updates: the streams and long polls that follow a table or wait on the feed."""

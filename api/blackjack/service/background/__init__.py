"""Background jobs: firing deadlines, moving bots, trimming history and delivering webhooks."""

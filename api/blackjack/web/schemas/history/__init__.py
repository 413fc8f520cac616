"""What the archive answers: statistics, exports, the feed and its webhooks."""

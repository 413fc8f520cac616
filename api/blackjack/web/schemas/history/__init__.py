"""Schemas of statistics, exports, the feed and its webhooks."""

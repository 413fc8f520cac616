"""Delivering the feed to webhooks, in the archiver's process."""

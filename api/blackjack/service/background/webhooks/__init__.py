"""Delivering the feed to webhooks, in the archiver's process.

A webhook's settings and secrets are in Redis, so that a change and its event are one commit. Its position in
the feed is in SQL, so that a restore of the database moves it back together with the feed.
"""

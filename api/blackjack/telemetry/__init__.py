"""Logs and metrics. A request only leaves a note in its process; a chore does the writing and adding up."""

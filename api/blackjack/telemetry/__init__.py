"""Logs and metrics. A request only leaves a note, which a background job then writes out and adds up."""

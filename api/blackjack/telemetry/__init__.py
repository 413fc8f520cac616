"""Logs and metrics. Requests are logged and counted in batches, by a background job."""

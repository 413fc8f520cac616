"""Removing data: trimming from Redis what SQL has, expiring test history, and erasing players."""

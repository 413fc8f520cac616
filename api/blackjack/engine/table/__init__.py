"""Shared tables: seats, readiness and the passing of the bank. Nothing here knows a card rule."""

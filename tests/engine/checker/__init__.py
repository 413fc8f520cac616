"""Judges the record of an evening. It shares no code with the engine, and knows the rules for itself."""

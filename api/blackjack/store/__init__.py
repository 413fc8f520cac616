"""Redis, and nothing else: keys, the codec, scripts and notifications."""

"""The feed of events, and the webhooks that it is sent to."""

"""The records that are stored, and how they are encoded as bytes."""

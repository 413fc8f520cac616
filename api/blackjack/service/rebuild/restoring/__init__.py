"""The steps that write back to Redis what SQL already has."""

"""The Redis servers themselves: their health, their permissions, and leases on jobs."""

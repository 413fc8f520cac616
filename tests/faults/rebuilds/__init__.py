"""The faults that destroy Redis, and what the rebuild from the archive must bring back."""

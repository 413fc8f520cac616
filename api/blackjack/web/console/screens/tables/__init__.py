"""The Tables screen: who sits where, and what staff can do about it."""

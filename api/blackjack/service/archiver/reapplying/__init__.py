"""Applying again what Redis lost when it went back, and SQL saw: protections, revocations and erasures."""

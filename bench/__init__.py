"""Benchmarks, against servers that they start on loopback. `docs/performance.md` gives the method."""

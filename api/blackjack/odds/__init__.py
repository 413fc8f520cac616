"""Exact odds, the best play, and simulation of the engine.

Importing this package, `situation` or `cache_keys` does not load numpy, so that web workers stay light.
"""

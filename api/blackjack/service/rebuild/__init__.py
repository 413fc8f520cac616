"""Rebuilding a book in Redis from the archive. `steps.py` lists what is restored, in order.

A rebuilt book looks as if all its history had been trimmed from Redis, so every query reads on as before. To
make something new survive the loss of Redis, copy it to SQL through `archive/writing/lasting.py`, and add a
step.
"""

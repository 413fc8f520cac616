"""What must hold for any bytes at all, for each parser that is written here.

A target is a module. Its `seeds()` are real inputs. Its `check(data)` says whether the parser took the input,
and raises if a promise was broken.
"""

TARGETS = ("bodies", "cursors", "stored", "urls", "wallet_replies", "round_files")

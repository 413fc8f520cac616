"""Currencies whose money is in the operator's own wallet. The wallet in Redis is then only a passage."""

"""Playing from the operator's own wallet. `docs/contributing/architecture.md` follows a stake through it."""

"""Stakes from the operator's own wallet. `docs/contributing/architecture.md` follows one from end to end."""

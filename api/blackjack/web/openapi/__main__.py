"""Prints the OpenAPI contract as YAML, for `make openapi`."""

from blackjack.web.openapi import as_yaml

print(as_yaml(), end="")

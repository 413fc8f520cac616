from blackjack.web.openapi import as_yaml

print(as_yaml(), end="")

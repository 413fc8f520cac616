"""Tests an operator's external wallet with the hardest calls that the service could send it."""

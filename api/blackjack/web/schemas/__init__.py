"""Input schemas validate requests. Output schemas only describe responses, for the contract and the tests."""

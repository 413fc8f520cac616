class Violation(Exception):
    """The record breaks a rule of the game."""


def require(holds, rule, *evidence):
    if not holds:
        raise Violation(rule, *evidence)

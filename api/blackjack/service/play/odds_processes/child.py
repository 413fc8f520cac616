"""The main loop of an odds process. It runs at low priority, and answers until its worker exits."""

import os
import pickle
import sys
from contextlib import suppress

NICENESS = 10


def main() -> None:
    os.nice(NICENESS)
    from blackjack.odds.analysis import analyse
    from blackjack.odds.hints import hint

    answers = sys.stdout.buffer
    with suppress(EOFError, BrokenPipeError):
        while True:
            rules, situation = pickle.load(sys.stdin.buffer)
            pickle.dump(analyse(rules) if situation is None else hint(rules, situation), answers)
            answers.flush()


if __name__ == "__main__":
    main()

"""Exact odds, the best play, and simulation of the engine.

The house edge is worked out in four steps:

1. `hands` lists every hand that is not bust, and `dealer` finds what standing on each one returns.
2. `outlook` finds what hitting and doubling return, by backward induction from the highest hard total.
3. `splits` values one split hand, and combines such values by inclusion and exclusion to allow for resplits.
4. `best_play` averages the best action's value over every first two cards and up card.

Importing this package, `situation` or `cache_keys` does not load numpy, so that web workers stay light.
"""

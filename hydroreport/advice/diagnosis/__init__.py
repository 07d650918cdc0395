"""Diagnosing the set-up: does one simple mistake in the comparison explain most of the error?

`scale`, `timing` and `values` hold the checks, and `search` runs them in turn. `fixes` gives the
settings that undo a mistake, and `rescoring` tries them, so a flag's score is the real one.
"""

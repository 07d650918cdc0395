"""Diagnosing the set-up: does one simple mistake in the comparison explain most of the error?

`scale`, `timing`, `values` and `warm_up` hold the checks, and `search` runs them in turn. `fixes`
gives the settings that undo a mistake, and `rescoring` tries them, so a flag's score is real.
"""

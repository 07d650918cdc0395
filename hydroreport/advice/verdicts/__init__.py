"""Verdicts on the models: which is best, which meet the requirements, and how they rate."""

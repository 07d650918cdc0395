"""The verdicts."""

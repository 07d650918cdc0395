"""The published."""

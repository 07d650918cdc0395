"""The flags."""

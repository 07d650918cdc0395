"""Bringing series that each have their own times and depths to the same ones."""

"""From tables to series with their facts: which column is what, and which file is which."""

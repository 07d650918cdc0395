"""The plain data of each section: numbers, names and tables, with no sentences."""

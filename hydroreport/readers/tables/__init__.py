"""Plain tables in text files and workbooks, which keep their own columns."""

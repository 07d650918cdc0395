"""Formats that describe their own series, and tables that are typed already."""

"""The writers, which turn parsed Markdown and flat tables into the bytes of each format."""

"""The four steps: Data, Explore, Report and Project. Each has a `sidebar`, a `main` and `show`."""

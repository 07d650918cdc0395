"""The analyses that the reviewers of one field ask for, such as tidal constituents."""

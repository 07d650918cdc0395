"""The review of a published table of indicators, whose data are not at hand."""

"""The private local servers of `hydroreport app` and `hydroreport lessons`."""

"""The controls and the HTML that the steps are built from."""

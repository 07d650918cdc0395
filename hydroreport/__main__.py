"""`python -m hydroreport`."""

from hydroreport.cli import run

run()

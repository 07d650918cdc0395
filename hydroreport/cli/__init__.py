"""The command line."""

from hydroreport.cli.commands import main, run

__all__ = ["main", "run"]

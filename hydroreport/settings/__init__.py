"""The settings record and the project file that stores it."""

from hydroreport.settings.record import STATISTICS, ReadOptions, Settings
from hydroreport.settings.values import EVERY, Named, fold

__all__ = ["EVERY", "STATISTICS", "Named", "ReadOptions", "Settings", "fold"]

"""The panel: from files to a finished report, in a notebook or a browser."""

from hydroreport.panel.frame import Panel

__all__ = ["Panel"]

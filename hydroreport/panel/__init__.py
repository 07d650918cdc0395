"""The panel: from files to a finished report, in a notebook or a browser.

A widget hands each action to the `Controller`, which changes the `state` in its worker thread.
Then `frame.Panel` draws the open step again.
"""

from hydroreport.panel.frame import Panel

__all__ = ["Panel"]

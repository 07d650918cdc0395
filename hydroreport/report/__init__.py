"""Reports, in three steps.

1. `content/` gives the plain data of each section.
2. `composition` puts each section through its template, which gives Markdown, and parses that.
3. `writers/` turn the parsed Markdown into each format.
"""

from hydroreport.report.document import FORMATS, Report
from hydroreport.report.outline import SECTIONS
from hydroreport.report.summaries import (
    findings_html,
    flags_text,
    has_rows_left,
    summary_html,
    summary_text,
    tables_html,
)
from hydroreport.report.writers.spreadsheets import table_csv

__all__ = [
    "FORMATS",
    "SECTIONS",
    "Report",
    "findings_html",
    "flags_text",
    "has_rows_left",
    "summary_html",
    "summary_text",
    "table_csv",
    "tables_html",
]

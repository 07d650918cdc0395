"""The HTML file around the report: one page that fetches nothing and runs nothing."""

import re

from markupsafe import Markup

# This frame is not a template, so nothing of the user's can come before the security policy or
# the CSS layer. The first layer's important rules outrank all others, and keep the flags visible.
_FRAME = Markup("""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>@layer flags {{
.warning, .note, .important {{ display: flow-root !important; }}
:is(.warning, .note, .important) * {{ display: revert !important; }}
.warning, .note, .important, :is(.warning, .note, .important) * {{
  visibility: visible !important; opacity: 1 !important; position: static !important;
  height: auto !important; max-height: none !important;
}}
}}
@page {{ size: {paper}; }}
@page landscape {{ size: {paper} landscape; }}
.landscape {{ page: landscape; }}
.new-page {{ break-before: page; }}
.together {{ break-inside: avoid; }}</style>
</head>
<body>
{page}
</body>
</html>
""")
# What the policy does not stop: redirects, and links that open connections ahead of time.
_NOT_STOPPED_BY_POLICY = re.compile(r"<(?=meta|link|script|i?frame|object|embed)", re.IGNORECASE)


def html_page(title: str, page: str, body: str, paper: str) -> str:
    """Frame the page that a template made. If it dropped the report's `body`, that is put back."""
    if body not in page:
        page = f"{body}\n{page}"
    page = Markup(_NOT_STOPPED_BY_POLICY.sub("&lt;", page))
    return str(_FRAME.format(title=title, page=page, paper=paper.capitalize()))

"""The HTML file around the report: one page that fetches nothing and runs nothing."""

import re

from markupsafe import Markup

from hydroreport.report.composition import Composition
from hydroreport.report.markup import words
from hydroreport.report.writers.html import HtmlWriter

# This frame is no template, so that no override can come before the policy, or before the layer:
# the first layer's important rules outrank all others, and keep the flags in sight.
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
}}</style>
</head>
<body>
{page}
</body>
</html>
""")
# What the policy does not stop: redirects, and links that open connections ahead of time.
_UNPOLICED = re.compile(r"<(?=meta|link|script|i?frame|object|embed)", re.IGNORECASE)


def title_of(composition: Composition) -> str:
    first = next((words(block) for block in composition.title if block.tag == "h1"), "")
    return first or composition.draft.variables["title"]


def html_page(composition: Composition) -> str:
    draft = composition.draft
    body = HtmlWriter(draft.images).write(composition.blocks)
    headings = [each._asdict() for each in composition.headings if each.level in (2, 3)]
    content = {"body": body, "headings": headings, "title": title_of(composition)}
    page = draft.templates.render("page.html.j2", draft.variables | content)
    if body not in page:
        page = f"{body}\n{page}"
    return str(_FRAME.format(title=content["title"], page=Markup(_UNPOLICED.sub("&lt;", page))))

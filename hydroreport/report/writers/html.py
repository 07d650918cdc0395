"""The HTML writer."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape

from markupsafe import Markup

from hydroreport.report.images import Image
from hydroreport.report.markup import is_number, plain_text, role
from hydroreport.report.nodes import Node
from hydroreport.report.writers import pages
from hydroreport.report.writers.maths import mathml_text

_PIXELS_PER_INCH = 96


class HtmlWriter:
    """Writes blocks as HTML, with the images embedded in it."""

    def __init__(self, images: Mapping[str, Image] | None = None) -> None:
        self.images = images or {}

    def write(self, blocks: Sequence[Node]) -> Markup:
        """Write the blocks as HTML."""
        return Markup("\n".join(map(self._group, pages.page_groups(blocks))))

    def _group(self, group: Sequence[Node]) -> str:
        """Write blocks that share a printed page, with a figure and its caption in one element."""
        parts: list[str] = []
        for block in group:
            if role(block) == "figure-caption" and parts:
                caption = f"<figcaption>{self._inner(block)}</figcaption></figure>"
                parts[-1] = parts[-1].removesuffix("</figure>") + caption
            else:
                parts.append(self._node(block))
        text = "\n".join(parts)
        if pages.needs_landscape(group):
            return f'<div class="landscape">{text}</div>'
        if any(map(pages.is_tied, group)):
            text = f'<div class="together">{text}</div>'
        if pages.starts_page(group[0]):
            text = f'<div class="new-page">{text}</div>'
        return text

    def _inner(self, node: Node) -> str:
        return "".join(map(self._node, node.children))

    def _node(self, node: Node) -> str:
        match node.type:
            case "text":
                return escape(node.content, quote=False)
            case "inline":
                return self._inner(node)
            case "td" | "th":
                return self._cell(node)
            case "softbreak":
                return " "
            case "hardbreak" | "hr":
                return f"<{node.tag}>"
            case "code_inline":
                return f"<code>{escape(node.content)}</code>"
            case "fence" | "code_block":
                return f"<pre>{escape(node.content)}</pre>"
            case "math_inline" | "math_block":
                return mathml_text(node.content, block=node.type == "math_block")
            case "image":
                return self._image(node)
            case "table":
                row_count = len(node.children[-1].children)
                classes = "table short" if row_count < pages.MOST_UNBROKEN_ROWS else "table"
                if pages.is_crowded(node):
                    classes += " crowded"
                return f'<div class="{classes}"><table>{self._inner(node)}</table></div>'
            case "paragraph" if role(node) == "figure":
                shown = self.images[str(node.children[0].children[0].attrs["src"])]
                return f'<figure class="{shown.shape}">{self._inner(node)}</figure>'
        if node.hidden or node.attrs.get("href") == "#":
            return self._inner(node)
        attributes = "".join(f' {key}="{escape(str(value))}"' for key, value in node.attrs.items())
        return f"<{node.tag}{attributes}>{self._inner(node)}</{node.tag}>"

    def _cell(self, cell: Node) -> str:
        """What follows a line break, such as an interval or a unit, is set smaller."""
        text, _, small_print = self._inner(cell).partition("<br>")
        if small_print:
            text += f" <small>{small_print}</small>"
        kind = ' class="number"' if is_number(cell) else ""
        return f"<{cell.tag}{kind}>{text}</{cell.tag}>"

    def _image(self, node: Node) -> str:
        image = self.images[str(node.attrs["src"])]
        width, height = (round(side * _PIXELS_PER_INCH) for side in image.inches)
        source = f"data:{image.media_type};base64,{b64encode(image.read()).decode()}"
        description = escape(plain_text(node))
        return f'<img alt="{description}" width="{width}" height="{height}" src="{source}">'

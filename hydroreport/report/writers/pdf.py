"""The PDF writer. It turns the blocks into calls of the functions in `pdf_style.typ`.

All text goes to Typst as quoted strings, so none of it can be markup, name a file or load a
package. Typst can read only a temporary folder that holds the report's pictures.
"""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.sources import needed
from hydroreport.report.images import Image
from hydroreport.report.markup import (
    cell_parts,
    descendants,
    is_number,
    plain_text,
    printable,
    role,
    table_rows,
)
from hydroreport.report.nodes import Node
from hydroreport.report.writers import pages
from hydroreport.report.writers.pdf_maths import joined, literal, typst_formula
from hydroreport.settings import Settings

_MOST_CONTENTS_ENTRIES = 40
# Typst never breaks a word, so one as long as a checksum would run out of its column.
_LONG_IN_CELL, _LONG_IN_LINE = re.compile(r"(\S{25,})"), re.compile(r"(\S{70,})")
_MOST_UNBROKEN_CELL_LETTERS = 500
_HOUSE_COLOUR = re.compile(r"--accent\s*:\s*(#(?:[0-9a-fA-F]{3}){1,2})\b")


class PdfWriter:
    """Writes blocks as a PDF with bookmarks, page numbers, and real text and formulas."""

    def __init__(self, settings: Settings, images: Mapping[str, Image], house_css: bytes) -> None:
        self._typst = needed("typst", "pdf")
        self.settings, self.images = settings, images
        self._house_colours = _HOUSE_COLOUR.findall(house_css.decode(errors="ignore"))
        self._anchors: set[str] = set()
        self._pictures: dict[str, bytes] = {}

    def write(self, title: str, blocks: Sequence[Node]) -> bytes:
        """Give the bytes of the .pdf file."""
        import matplotlib

        source = self._source(title, blocks)
        # The figures' font has many letters that Typst's own fonts lack.
        fonts = [str(Path(matplotlib.get_data_path(), "fonts", "ttf"))]
        with TemporaryDirectory() as folder:
            for name, content in (self._pictures | {"report.typ": source.encode()}).items():
                Path(folder, name).write_bytes(content)
            try:
                return self._typst.compile(f"{folder}/report.typ", root=folder, font_paths=fonts)
            except self._typst.TypstError as error:
                raise InputError(Message("report-pdf-failed", cause=error.message)) from None

    def _source(self, title: str, blocks: Sequence[Node]) -> str:
        self._anchors = {str(block.attrs["id"]) for block in blocks if "id" in block.attrs}
        width, height = pages.PAPER_MILLIMETRES[self.settings.paper]
        authors = "".join(f"{literal(printable(name))}, " for name in self.settings.authors)
        colour = literal(self._house_colours[-1]) if self._house_colours else "none"
        lines = [
            f"#let house-colour = {colour}",
            (files(__package__) / "pdf_style.typ").read_text("utf-8"),
            f"#show: report.with({literal(title)}, ({authors}), {width}mm, {height}mm)",
        ]
        for group in self._groups(blocks):
            if pages.starts_page(group[0]):
                lines.append("#pagebreak(weak: true)")
            lines.append("#" + self._group(group))
        return "\n".join(lines)

    def _groups(self, blocks: Sequence[Node]) -> list[list[Node]]:
        """Gather the blocks that share a page. Two narrow figures in a row share one too."""
        groups: list[list[Node]] = []
        for group in pages.page_groups(blocks):
            if groups and self._is_narrow_figure(group) and not pages.starts_page(group[0]):
                previous = [block for block in groups[-1] if block.type != "heading"]
                if self._is_narrow_figure(previous):
                    groups[-1] += group
                    continue
            groups.append(group)
        return groups

    def _is_narrow_figure(self, blocks: Sequence[Node]) -> bool:
        if list(map(role, blocks)) != ["figure", "figure-caption"]:
            return False
        return self._image_of(next(descendants(blocks, "image"))).shape == "half"

    def _group(self, group: Sequence[Node]) -> str:
        landscape = pages.needs_landscape(group)
        parts: list[str] = []
        for block in group:
            part = self._block(block, landscape=landscape)
            if role(block) == "figure-caption" and parts:
                part = f"captioned({parts.pop()}, {part})"
            elif block.type == "paragraph" and not role(block) and block is not group[-1]:
                part = f"block(sticky: true, {part})"
            parts.append(part)
        if self._is_narrow_figure(group[-4:-2]) and self._is_narrow_figure(group[-2:]):
            parts[-2:] = [f"side-by-side({parts[-2]}, {parts[-1]})"]
        if landscape:
            return f"page(flipped: true, {joined(parts)})"
        if any(map(pages.is_tied, group)):
            return f"block(above: 16pt, together({joined(parts)}))"
        return joined(parts)

    def _block(self, block: Node, *, landscape: bool = False) -> str:
        match block.type:
            case "heading":
                return self._heading(block)
            case "paragraph" if role(block) == "table-note":
                return f"table-note({self._inner(block.children[0].children[0])})"
            case "paragraph" if role(block):
                name = "picture" if role(block) == "figure" else role(block)
                return f"{name}({self._inner(block)})"
            case "paragraph":
                return f"par({self._inner(block)})"
            case "blockquote":
                return f"callout({literal(role(block))}, {self._blocks(block)})"
            case "bullet_list" if role(block) == "contents":
                # Hundreds of stations would fill pages; the bookmarks still lead to each.
                many = len(list(descendants([block], "link"))) > _MOST_CONTENTS_ENTRIES
                return f"outline(title: none, depth: {1 if many else 2})"
            case "bullet_list" | "ordered_list":
                items = ", ".join(map(self._blocks, block.children))
                if block.type == "bullet_list":
                    return f"list({items})"
                return f"enum(start: {int(block.attrs.get('start', 1))}, {items})"
            case "table":
                return self._table(block, landscape=landscape)
            case "math_block":
                return f"math.equation(block: true, {typst_formula(block.content)})"
            case "hr":
                return "line(length: 100%)"
        return f"raw(block: true, {literal(block.content.rstrip())})"

    def _blocks(self, parent: Node) -> str:
        return joined(map(self._block, parent.children))

    def _heading(self, block: Node) -> str:
        if block.tag == "h1":
            heading = f"report-title({self._inner(block)})"
        else:
            listed = "false" if block.attrs.get("id") == "contents" else "true"
            level = int(block.tag[1]) - 1
            heading = f"heading(level: {level}, outlined: {listed}, {self._inner(block)})"
        if "id" not in block.attrs:
            return heading
        return f"[#{heading}#label({literal(str(block.attrs['id']))})]"

    def _table(self, table: Node, *, landscape: bool) -> str:
        rows = table_rows(table)
        shares = pages.column_shares(table, landscape=landscape)
        columns = "".join(f"{share:.4f}fr, " for share in shares)
        sides = "".join("right, " if is_number(cell) else "left, " for cell in rows[0])
        is_long, has_note = len(rows) > pages.MOST_UNBROKEN_ROWS, pages.has_note(table)
        options = f"{is_long}, {has_note}".lower()
        cells = ",\n".join(", ".join(map(self._cell, row)) for row in rows)
        return f"report-table(({columns}), ({sides}), {options},\n{cells})"

    def _cell(self, cell: Node) -> str:
        """What follows a line break, such as an interval or a unit, is set smaller."""
        parts = [self._inline(part) for part in cell_parts(cell)]
        if "linebreak()" in parts:
            start = parts.index("linebreak()") + 1
            parts[start:] = [f"small-print({joined(parts[start:])})"]
        if len(plain_text(cell)) > _MOST_UNBROKEN_CELL_LETTERS:
            return f"table.cell(breakable: true, {joined(parts)})"
        return parts[0] if len(parts) == 1 else joined(parts)

    def _inner(self, node: Node) -> str:
        return joined(map(self._inline, node.children))

    def _inline(self, node: Node) -> str:
        match node.type:
            case "text" | "softbreak":
                return _text(node)
            case "hardbreak":
                return "linebreak()"
            case "code_inline":
                return f"code({_text(node)})"
            case "math_inline":
                return f"math.equation({typst_formula(node.content)})"
            case "strong":
                return f"strong({self._inner(node)})"
            case "em":
                return f"emph({self._inner(node)})"
            case "image":
                return self._image(node)
            case "link":
                address = str(node.attrs["href"])
                if address.startswith("#") and unquote(address[1:]) in self._anchors:
                    return f"link(label({literal(unquote(address[1:]))}), {self._inner(node)})"
                if address.startswith(("http", "mailto")):
                    return f"link({literal(address)}, {self._inner(node)})"
        return self._inner(node)

    def _image_of(self, node: Node) -> Image:
        return self.images[str(node.attrs["src"])]

    def _image(self, node: Node) -> str:
        image, name = self._image_of(node), f"picture{len(self._pictures)}"
        self._pictures[name] = image.read()
        description = literal(plain_text(node))
        return f'box(width: {image.inches[0]:.3f}in, image("{name}", alt: {description}))'


def _text(node: Node) -> str:
    """Quote a node's text, and let a line break anywhere in a very long word."""
    text, ancestor = plain_text(node), node.parent
    while ancestor and ancestor.type != "table":
        ancestor = ancestor.parent
    pieces = (_LONG_IN_CELL if ancestor else _LONG_IN_LINE).split(text)
    if len(pieces) == 1:
        return literal(text)
    # The split puts the long words at the odd positions.
    return joined(
        f"long-word({literal(piece)})" if position % 2 else literal(piece)
        for position, piece in enumerate(pieces)
    )

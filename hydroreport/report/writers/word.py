"""The Word writer."""

import re
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from docx.enum.section import WD_ORIENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Emu, Inches, Pt
from docx.text.paragraph import Paragraph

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
from hydroreport.report.writers.archives import zipped
from hydroreport.report.writers.word_maths import equation
from hydroreport.report.writers.word_styles import (
    CALLOUTS,
    add_field,
    begin_field,
    blank_document,
    element,
    field_mark,
)
from hydroreport.settings import Settings

_ROLE_STYLES = {
    "figure": "Figure",
    "figure-caption": "Caption",
    "table-caption": "Caption",
    "table-note": "Table Note",
    "byline": "Subtitle",
}
_HEADING_STYLES = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2"}
_MOST_CONTENTS_ENTRIES = 40


class WordWriter:
    """Writes blocks as a Word document with named styles, so that its look is easy to change."""

    def __init__(self, title: str, settings: Settings, images: Mapping[str, Image]) -> None:
        authors = printable("; ".join(settings.authors))
        self.document = blank_document(printable(title), authors, settings.paper)
        self._landscape = False
        self.images = images
        # Paragraphs and cells are made as XML: python-docx searches the styles for each one.
        self._style_ids = {style.name: style.style_id for style in self.document.styles}
        self._end = self.document.element.body.sectPr
        self._bookmarks: dict[str, int] = {}

    def write(self, blocks: Sequence[Node]) -> bytes:
        """Give the bytes of the .docx file."""
        anchors = (str(block.attrs["id"]) for block in blocks if "id" in block.attrs)
        self._bookmarks = {anchor: number for number, anchor in enumerate(anchors, 1)}
        for group in pages.page_groups(blocks):
            self._group(group)
        saved = BytesIO()
        self.document.save(saved)
        with ZipFile(saved) as archive:
            return zipped({name: archive.read(name) for name in archive.namelist()})

    def _group(self, group: Sequence[Node]) -> None:
        """Write blocks that share a page."""
        if pages.needs_landscape(group) != self._landscape:
            self._turn_page()
        for block in group:
            start = self._end.getprevious()
            self._block(block)
            written = list(self._end.getparent() if start is None else start.itersiblings())
            paragraphs = [xml for part in written for xml in part.iter(qn("w:p"))]
            if pages.starts_page(block) and paragraphs:
                paragraphs[0].get_or_add_pPr().pageBreakBefore_val = True
            if pages.is_tied(block):
                for xml in paragraphs:
                    xml.get_or_add_pPr().keepNext_val = True

    def _turn_page(self) -> None:
        """Go from upright pages to landscape, or back. For Word, that is a new section."""
        self._landscape = not self._landscape
        page = self.document.add_section()
        page.orientation = WD_ORIENT.LANDSCAPE if self._landscape else WD_ORIENT.PORTRAIT
        page.page_width, page.page_height = page.page_height, page.page_width

    def _paragraph(self, style: str, parent: Any = None) -> Paragraph:
        xml = element("p")
        xml.append(element("pPr"))
        xml[0].append(element("pStyle", val=self._style_ids[style]))
        if parent is None:
            self._end.addprevious(xml)
        else:
            parent.append(xml)
        return Paragraph(xml, self.document)

    def _block(self, block: Node, style: str = "Normal", depth: int = 0) -> None:
        match block.type:
            case "heading":
                self._heading(block)
            case "paragraph":
                self._text(block, _ROLE_STYLES.get(role(block), style))
            case "blockquote":
                self._callout(block)
            case "bullet_list" if role(block) == "contents":
                self._contents(block)
            case "bullet_list" | "ordered_list":
                self._list(block, depth)
            case "table":
                self._table(block)
            case "math_block":
                self._paragraph(style)._p.append(equation(block.content))
            case "fence" | "code_block":
                self._paragraph("Code").add_run(block.content.rstrip("\n"))

    def _heading(self, block: Node) -> None:
        paragraph = self._paragraph(_HEADING_STYLES.get(block.tag, "Heading 3"))
        number = self._bookmarks.get(str(block.attrs.get("id")))
        if number:
            paragraph._p.append(element("bookmarkStart", id=number, name=f"_Toc{number}"))
        self._inline(block, paragraph)
        if number:
            paragraph._p.append(element("bookmarkEnd", id=number))

    def _text(self, block: Node, style: str) -> None:
        paragraph, parts = self._paragraph(style), block.children[0].children
        if role(block) == "table-note":
            parts = parts[0].children
        elif style == "Caption":
            paragraph.paragraph_format.keep_with_next = role(block) == "table-caption"
            # A field, so that Word can list and cross-refer to the tables and figures.
            if label := re.fullmatch(r"(\w+) (\d+)(\W*)", plain_text(parts[0])):
                paragraph.add_run(f"{label[1]} ").bold = True
                add_field(paragraph, f"SEQ {label[1]} \\* ARABIC", label[2]).bold = True
                paragraph.add_run(label[3]).bold = True
                parts = parts[1:]
        elif plain_text(block).endswith(":"):
            paragraph.paragraph_format.keep_with_next = True
        for part in parts:
            self._inline(part, paragraph)

    def _callout(self, block: Node) -> None:
        style = CALLOUTS[role(block)][0] if role(block) else "Quote"
        for child in block.children:
            self._block(child, style)
            if child.type == "paragraph" and child is not block.children[-1]:
                self._end.getprevious().pPr.keepNext_val = True
        self._gap()

    def _gap(self) -> None:
        """Word runs two boxes, or two tables, into one unless a paragraph lies between."""
        layout = self._paragraph("Normal").paragraph_format
        layout.space_after, layout.line_spacing = Pt(0), Pt(6)

    def _list(self, block: Node, depth: int) -> None:
        level = " 2" if depth else ""  # Word names the styles of inner lists so
        ordered = block.type == "ordered_list"
        style = f"List {'Number' if ordered else 'Bullet'}{level}"
        restart = self._new_numbering(style, int(block.attrs.get("start", 1))) if ordered else None
        for item in block.children:
            for position, child in enumerate(item.children):
                self._block(child, f"List Continue{level}" if position else style, depth + 1)
                if restart and not position and child.type == "paragraph":
                    numbering = self._end.getprevious().pPr.get_or_add_numPr()
                    numbering.get_or_add_numId().val = restart

    def _new_numbering(self, style: str, start: int) -> int:
        numbering = self.document.part.numbering_part.element
        usual = numbering.num_having_numId(self.document.styles[style].element.pPr.numPr.numId.val)
        fresh = numbering.add_num(usual.abstractNumId.val)
        fresh.add_lvlOverride(0).add_startOverride(start)
        return int(fresh.numId)

    def _contents(self, block: Node) -> None:
        """A table-of-contents field that already holds its entries."""
        # Only Word knows the page numbers, so it is asked to fill them in on opening.
        self.document.settings.element.find(qn("w:compat")).addprevious(element("updateFields"))
        links = list(descendants([block], "link"))
        top = min((link.parent.level for link in links if link.parent), default=0)
        # Hundreds of stations would fill pages; the summary across stations links to each.
        depth = 1 if len(links) > _MOST_CONTENTS_ENTRIES else 2
        if depth == 1:
            links = [link for link in links if link.parent and link.parent.level == top]
        for link in links:
            nested = link.parent is not None and link.parent.level > top
            paragraph = self._paragraph("toc 2" if nested else "toc 1")
            if link is links[0]:
                begin_field(paragraph, rf'TOC \o "1-{depth}" \h \z')
            self._inline(link, paragraph)
            paragraph.add_run("\t")
            add_field(paragraph, f"PAGEREF {self._bookmark(link)} \\h")
            if link is links[-1]:
                field_mark(paragraph, "end")

    def _bookmark(self, link: Node) -> str:
        number = self._bookmarks.get(unquote(str(link.attrs["href"]))[1:])
        return f"_Toc{number}" if number else ""

    def _table(self, block: Node) -> None:
        rows = table_rows(block)
        page = self._end
        room = Emu(page.page_width - page.left_margin - page.right_margin).inches
        widths = [room * share for share in pages.column_shares(block, landscape=self._landscape)]
        has_note = pages.has_note(block)
        is_short = len(rows) <= pages.MOST_UNBROKEN_ROWS
        table = self.document.add_table(0, len(widths))
        table._tbl.tblPr.style, table.autofit = self._style_ids["Report Table"], False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Inches(width)
        for position, row in enumerate(rows):
            row_xml = table._tbl.add_tr()
            row_xml.get_or_add_trPr().append(element("cantSplit"))
            if not position:
                row_xml.trPr.append(element("tblHeader"))
            last = position == len(rows) - 1
            keep_with_next = has_note if last else is_short or position < 2
            for cell, width in zip(row, widths, strict=True):
                cell_xml = element("tc")
                row_xml.append(cell_xml)
                cell_xml.append(element("tcPr"))
                cell_xml[0].append(element("tcW", w=Inches(width).twips, type="dxa"))
                self._cell(cell, self._paragraph("Table Text", cell_xml), keep_with_next)
        if not has_note:
            self._gap()

    def _cell(self, cell: Node, paragraph: Paragraph, keep_with_next: bool) -> None:
        if keep_with_next:
            paragraph._p[0].append(element("keepNext"))
        if is_number(cell):
            paragraph._p[0].append(element("jc", val="right"))
        formats = {"strong"} if cell.type == "th" else set()
        for part in cell_parts(cell):
            if part.type == "hardbreak":
                formats = {"detail"}
            self._inline(part, paragraph, frozenset(formats))

    def _inline(
        self, node: Node, paragraph: Paragraph, formats: frozenset[str] = frozenset()
    ) -> None:
        match node.type:
            case "text" | "code_inline" | "softbreak" | "hardbreak":
                run = paragraph.add_run("\n" if node.type == "hardbreak" else plain_text(node))
                if formats & {"detail", "link"}:
                    run.element.style = "Hyperlink" if "link" in formats else "Detail"
                if formats & {"strong", "em"}:
                    run.bold, run.italic = "strong" in formats or None, "em" in formats or None
                if node.type == "code_inline":
                    run.font.name, run.font.size = "Consolas", Pt(8.5)
            case "math_inline":
                paragraph._p.append(equation(node.content))
            case "image":
                image = self.images[str(node.attrs["src"])]
                width = Inches(image.inches[0])
                shape = paragraph.add_run().add_picture(BytesIO(image.read()), width)
                shape._inline.docPr.set("descr", plain_text(node))
            case _:
                start = len(paragraph._p)
                for child in node.children:
                    self._inline(child, paragraph, formats | {node.type})
                if node.type == "link":
                    self._link(node, paragraph, start)

    def _link(self, node: Node, paragraph: Paragraph, start: int) -> None:
        address, link = str(node.attrs["href"]), element("hyperlink")
        if bookmark := self._bookmark(node):
            link.set(qn("w:anchor"), bookmark)
        elif address.startswith(("http", "mailto")):
            target = self.document.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, True)
            link.set(qn("r:id"), target)
        else:
            return
        link.extend(paragraph._p[start:])
        paragraph._p.append(link)

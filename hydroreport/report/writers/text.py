"""The plain text writer."""

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from hydroreport.report.markup import (
    cell_parts,
    is_number,
    plain_text,
    printable,
    role,
    table_rows,
)
from hydroreport.report.nodes import Node
from hydroreport.report.writers.lines import LineWriter, prefixed
from hydroreport.report.writers.maths import linear

_GAP = "  "
_NARROWEST = 16


class TextWriter(LineWriter):
    """Plain text. A star stands for bold in a column of numbers."""

    def _block(self, block: Node, width: int) -> list[str]:
        match block.type:
            case "heading":
                text = self._inline(block)
                rule = {"h1": "#", "h2": "=", "h3": "-"}.get(block.tag, ".")
                return [text, rule * min(_display_width(text), width)]
            case "paragraph":
                return [] if role(block) == "figure" else _wrapped(self._inline(block), width)
            case "blockquote":
                margin = "!! " if role(block) == "warning" else "|  "
                tight = bool(role(block))
                return prefixed(margin, self._blocks(block.children, width - len(margin), tight))
            case "table":
                return self._table(table_rows(block), width)
            case "hr":
                return ["-" * 20]
            case "math_block":
                return ["    " + linear(block.content)]
        return prefixed("    ", block.content.splitlines())

    def _table(self, rows: Sequence[Sequence[Node]], width: int) -> list[str]:
        numeric = [is_number(cell) for cell in rows[0]]
        texts = [[self._cell(cell) for cell in row] for row in rows]
        room = width - len(_GAP) * (len(numeric) - 1)
        joined = [[text.replace("\n", " ") for text in row] for row in texts]
        if sum(_column_widths(joined)) <= room:
            texts = joined
        widths = _column_widths(texts)
        # Narrow the widest column of text until the table fits. Numbers are never wrapped.
        while sum(widths) > room:
            widest = max(range(len(widths)), key=lambda i: (not numeric[i], widths[i]))
            if numeric[widest] or widths[widest] <= _NARROWEST:
                break
            widths[widest] -= 1
        folded = [
            ["\n".join(_wrapped(text, size)) for text, size in zip(row, widths, strict=True)]
            for row in texts
        ]
        widths = _column_widths(folded)
        folded.insert(1, ["-" * size for size in widths])
        return [
            _GAP.join(map(_padded, line, widths, numeric)).rstrip()
            for row in folded
            for line in zip_longest(*(text.split("\n") for text in row), fillvalue="")
        ]

    def _cell(self, cell: Node) -> str:
        parts = cell_parts(cell)
        if is_number(cell) and parts and parts[0].type == "strong":
            return "*" + self._inline(cell)
        return self._inline(cell)

    def _inline(self, node: Node) -> str:
        match node.type:
            case "text" | "code_inline":
                return printable(node.content)
            case "math_inline":
                return linear(node.content)
            case "softbreak" | "hardbreak":
                return " " if node.type == "softbreak" else "\n"
            case "link" if str(node.attrs["href"]).startswith("http"):
                text, address = plain_text(node), str(node.attrs["href"])
                if address.endswith(text.removeprefix("doi:")):
                    return text
                return f"{text} <{address}>"
        return "".join(map(self._inline, node.children))


def _wrapped(text: str, width: int) -> list[str]:
    lines = []
    for line in text.split("\n"):
        if len(line) <= width:
            lines.append(line)
        else:
            lines += textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
    return lines


def _display_width(text: str) -> int:
    """How wide the text is in a terminal."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(bool(unicodedata.combining(letter)) for letter in text)


def _column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [
        max(_display_width(line) for text in column for line in text.split("\n"))
        for column in zip(*rows, strict=True)
    ]


def _padded(text: str, width: int, right: bool) -> str:
    space = " " * (width - _display_width(text))
    return space + text if right else text + space

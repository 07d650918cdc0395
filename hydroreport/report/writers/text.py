"""The two writers whose output is lines of text: Markdown and plain text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from urllib.parse import quote

from hydroreport.report.markup import Node, cells, escape, is_number, printable, role, words
from hydroreport.report.writers.maths import linear

WIDTH = 100
_GAP = "  "
_NARROWEST = 16


class _LineWriter:
    """What the two share: blocks set apart by blank lines, and lists."""

    def write(self, blocks: Iterable[Node]) -> str:
        return "\n".join(self.blocks(blocks, WIDTH)) + "\n"

    def blocks(self, blocks: Iterable[Node], width: int, tight: bool = False) -> list[str]:
        lines: list[str] = []
        for block in blocks:
            listed = block.type.endswith("_list")
            own = self._list(block, width) if listed else self.block(block, width)
            lines += ["", *own] if lines and own and not tight else own
        return lines

    def _list(self, block: Node, width: int) -> list[str]:
        lines = []
        for number, item in enumerate(block.children, int(block.attrs.get("start", 1))):
            marker = f"{number}. " if block.type == "ordered_list" else "- "
            tight = all(child.hidden or child.type.endswith("_list") for child in item.children)
            first, *rest = self.blocks(item.children, width - len(marker), tight) or [""]
            lines += [marker + first, *_prefixed(" " * len(marker), rest)]
        return lines

    def block(self, block: Node, width: int) -> list[str]:
        raise NotImplementedError


def _prefixed(prefix: str, lines: Iterable[str]) -> list[str]:
    return [(prefix + line).rstrip() for line in lines]


def _fence(content: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", content))])


class MarkdownWriter(_LineWriter):
    """Markdown for GitHub, written from the parsed text so that it holds only what HTML would."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def block(self, block: Node, width: int) -> list[str]:
        match block.type:
            case "heading":
                return ["#" * int(block.tag[1]) + " " + self.inline(block)]
            case "paragraph":
                return [self.inline(block)]
            case "blockquote":
                marker = [f"[!{role(block).upper()}]"] if role(block) else []
                return _prefixed("> ", marker + self.blocks(block.children, width))
            case "table":
                return self._table(cells(block))
            case "hr":
                return ["---"]
        fence = _fence(block.content, 3)
        language = "math" if block.type == "math_block" else re.sub(r"\W.*", "", block.info)
        return [fence + language, *block.content.strip("\n").split("\n"), fence]

    def _table(self, rows: Sequence[Sequence[Node]]) -> list[str]:
        head, *body = ([self.inline(cell, in_table=True) for cell in row] for row in rows)
        rule = ["--:" if is_number(cell) else "---" for cell in rows[0]]
        return [f"| {' | '.join(row)} |" for row in (head, rule, *body)]

    def inline(self, node: Node, in_table: bool = False) -> str:
        if node.type == "text":
            return escape(node.content)
        inner = "".join(self.inline(child, in_table) for child in node.children)
        match node.type:
            case "strong" | "em":
                return node.markup + inner + node.markup
            case "link" if node.attrs["href"] != "#":
                return f"[{inner}]({quote(str(node.attrs['href']), safe='%/:?#&=@+,;')})"
            case "image":
                return f"![{inner}]({quote(self.folder)}/{node.attrs['src']})"
            case "softbreak" | "hardbreak":
                return " " if node.type == "softbreak" else "<br>"
            case "code_inline" | "math_inline":
                ticks, content = _fence(node.content, 1), node.content.replace("\n", " ")
                content = content.replace("|", r"\|") if in_table else content
                code = ticks + (f" {content} " if len(ticks) > 1 else content) + ticks
                return code if node.type == "code_inline" else f"${code}$"
        return inner


class TextWriter(_LineWriter):
    """Plain text. A star stands for bold in a column of numbers."""

    def block(self, block: Node, width: int) -> list[str]:
        match block.type:
            case "heading":
                text = self.inline(block)
                rule = {"h1": "#", "h2": "=", "h3": "-"}.get(block.tag, ".")
                return [text, rule * min(_columns(text), width)]
            case "paragraph":
                return [] if role(block) == "figure" else _wrapped(self.inline(block), width)
            case "blockquote":
                margin = "!! " if role(block) == "warning" else "|  "
                tight = bool(role(block))
                return _prefixed(margin, self.blocks(block.children, width - len(margin), tight))
            case "table":
                return self._table(cells(block), width)
            case "hr":
                return ["-" * 20]
            case "math_block":
                return ["    " + linear(block.content)]
        return _prefixed("    ", block.content.splitlines())

    def _table(self, rows: Sequence[Sequence[Node]], width: int) -> list[str]:
        numeric = [is_number(cell) for cell in rows[0]]
        texts = [[self._cell(cell) for cell in row] for row in rows]
        room = width - len(_GAP) * (len(numeric) - 1)
        joined = [[text.replace("\n", " ") for text in row] for row in texts]
        texts = joined if sum(_widths(joined)) <= room else texts
        widths = _widths(texts)
        while sum(widths) > room:
            widest = max(range(len(widths)), key=lambda i: (not numeric[i], widths[i]))
            if numeric[widest] or widths[widest] <= _NARROWEST:
                break
            widths[widest] -= 1
        folded = [
            ["\n".join(_wrapped(text, size)) for text, size in zip(row, widths, strict=True)]
            for row in texts
        ]
        widths = _widths(folded)
        folded.insert(1, ["-" * size for size in widths])
        return [
            _GAP.join(map(_padded, line, widths, numeric)).rstrip()
            for row in folded
            for line in zip_longest(*(text.split("\n") for text in row), fillvalue="")
        ]

    def _cell(self, cell: Node) -> str:
        parts = cell.children[0].children if cell.children else []
        best = is_number(cell) and parts and parts[0].type == "strong"
        return ("*" if best else "") + self.inline(cell)

    def inline(self, node: Node) -> str:
        match node.type:
            case "text" | "code_inline":
                return printable(node.content)
            case "math_inline":
                return linear(node.content)
            case "softbreak" | "hardbreak":
                return " " if node.type == "softbreak" else "\n"
            case "link" if str(node.attrs["href"]).startswith("http"):
                text, address = words(node), str(node.attrs["href"])
                return (
                    text if address.endswith(text.removeprefix("doi:")) else f"{text} <{address}>"
                )
        return "".join(map(self.inline, node.children))


def _wrapped(text: str, width: int) -> list[str]:
    lines = []
    for line in text.split("\n"):
        whole = {"break_long_words": False, "break_on_hyphens": False}
        lines += [line] if len(line) <= width else textwrap.wrap(line, width, **whole)  # type: ignore[arg-type]
    return lines


def _columns(text: str) -> int:
    """How wide the text is in a terminal."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(bool(unicodedata.combining(letter)) for letter in text)


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [
        max(_columns(line) for text in column for line in text.split("\n"))
        for column in zip(*rows, strict=True)
    ]


def _padded(text: str, width: int, right: bool) -> str:
    space = " " * (width - _columns(text))
    return space + text if right else text + space

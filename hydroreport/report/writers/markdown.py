"""The Markdown writer."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from hydroreport.report.markup import escape, is_number, role, table_rows
from hydroreport.report.nodes import Node
from hydroreport.report.writers.lines import LineWriter, prefixed


def _fence(content: str, least: int) -> str:
    """Give a run of backticks that is longer than any in the content."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", content))])


class MarkdownWriter(LineWriter):
    """Markdown for GitHub, written from the parsed text so that it holds only what HTML would."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def _block(self, block: Node, width: int) -> list[str]:
        match block.type:
            case "heading":
                return ["#" * int(block.tag[1]) + " " + self._inline(block)]
            case "paragraph":
                return [self._inline(block)]
            case "blockquote":
                marker = [f"[!{role(block).upper()}]"] if role(block) else []
                return prefixed("> ", marker + self._blocks(block.children, width))
            case "table":
                return self._table(table_rows(block))
            case "hr":
                return ["---"]
        fence = _fence(block.content, 3)
        language = "math" if block.type == "math_block" else re.sub(r"\W.*", "", block.info)
        return [fence + language, *block.content.strip("\n").split("\n"), fence]

    def _table(self, rows: Sequence[Sequence[Node]]) -> list[str]:
        head, *body = ([self._inline(cell, in_table=True) for cell in row] for row in rows)
        rule = ["--:" if is_number(cell) else "---" for cell in rows[0]]
        return [f"| {' | '.join(row)} |" for row in (head, rule, *body)]

    def _inline(self, node: Node, in_table: bool = False) -> str:
        if node.type == "text":
            return escape(node.content)
        inner = "".join(self._inline(child, in_table) for child in node.children)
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
                if in_table:
                    content = content.replace("|", r"\|")
                if len(ticks) > 1:
                    content = f" {content} "
                code = ticks + content + ticks
                return code if node.type == "code_inline" else f"${code}$"
        return inner

"""What the Markdown and plain text writers share: blank lines between blocks, and lists."""

from collections.abc import Iterable

from hydroreport.report.nodes import Node

_PAGE_WIDTH = 100


class LineWriter:
    """A writer of lines of text. A subclass says how one block is written."""

    def write(self, blocks: Iterable[Node]) -> str:
        """Write the blocks as one text."""
        return "\n".join(self._blocks(blocks, _PAGE_WIDTH)) + "\n"

    def _blocks(self, blocks: Iterable[Node], width: int, tight: bool = False) -> list[str]:
        lines: list[str] = []
        for block in blocks:
            if block.type.endswith("_list"):
                block_lines = self._list(block, width)
            else:
                block_lines = self._block(block, width)
            if lines and block_lines and not tight:
                lines.append("")
            lines += block_lines
        return lines

    def _list(self, block: Node, width: int) -> list[str]:
        lines = []
        for number, item in enumerate(block.children, int(block.attrs.get("start", 1))):
            marker = f"{number}. " if block.type == "ordered_list" else "- "
            tight = all(child.hidden or child.type.endswith("_list") for child in item.children)
            first, *rest = self._blocks(item.children, width - len(marker), tight) or [""]
            lines += [marker + first, *prefixed(" " * len(marker), rest)]
        return lines

    def _block(self, block: Node, width: int) -> list[str]:
        raise NotImplementedError


def prefixed(prefix: str, lines: Iterable[str]) -> list[str]:
    """Put a margin before each line."""
    return [(prefix + line).rstrip() for line in lines]

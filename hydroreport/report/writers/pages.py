"""What the writers of pages share: which blocks stay together, and how wide a table's columns are.

Widths are estimated in letters of a table's type, since only the reader's program can measure them.
"""

from collections.abc import Sequence

from hydroreport.report.content.table_layout import (
    CELL_MARGIN_LETTERS,
    LANDSCAPE_LETTERS,
    PORTRAIT_LETTERS,
    SMALL_PRINT,
    unbroken_letters,
)
from hydroreport.report.markup import cell_parts, descendants, plain_text, role, table_rows
from hydroreport.report.nodes import Node

PAPER_MILLIMETRES = {"a4": (210, 297), "letter": (215.9, 279.4)}
# A table of at most this many rows, with its head, is kept on one page.
MOST_UNBROKEN_ROWS = 14
_MOST_COLUMN_LETTERS, _MOST_HEAD_LETTERS = 50, 20


def starts_page(block: Node) -> bool:
    """Whether the text asks for a new page before this block."""
    return bool(block.meta.get("new_page"))


def is_tied(block: Node) -> bool:
    """Whether the text asks to keep all of this block on one page with the next."""
    return bool(block.meta.get("keep_with_next"))


def has_note(table: Node) -> bool:
    """Whether a note follows the table."""
    return table.next_sibling is not None and role(table.next_sibling) == "table-note"


def leads_to(block: Node, following: Node) -> bool:
    """Whether a page should not end between two blocks, such as a heading and its text."""
    opens_section = block.previous_sibling is not None and block.previous_sibling.type == "heading"
    return (
        block.type == "heading"
        or (opens_section and block.type == "paragraph" and role(following) == "table-caption")
        or role(block) == "table-caption"
        or role(following) in ("figure-caption", "table-note")
        or (block.type == "paragraph" and plain_text(block).endswith(":"))
    )


def page_groups(blocks: Sequence[Node]) -> list[list[Node]]:
    """Gather the blocks that belong on one page, such as a heading, a caption and its table."""
    groups: list[list[Node]] = []
    for block in blocks:
        if groups and not starts_page(block):
            previous = groups[-1][-1]
            if is_tied(previous) or leads_to(previous, block):
                groups[-1].append(block)
                continue
        groups.append([block])
    return groups


def needs_landscape(group: Sequence[Node]) -> bool:
    """Whether a table is too wide for an upright page, even with its text wrapped."""
    tables = (block for block in group if block.type == "table")
    return any(sum(_column_letters(table)[0]) > PORTRAIT_LETTERS for table in tables)


def is_crowded(table: Node) -> bool:
    """Whether some cells must wrap for the table to fit an upright page."""
    return sum(_column_letters(table)[1]) > PORTRAIT_LETTERS


def column_shares(table: Node, *, landscape: bool) -> list[float]:
    """Share out the page's width. Each column gets what it needs, and a part of what it wants."""
    needed, wanted = _column_letters(table)
    room = LANDSCAPE_LETTERS if landscape else PORTRAIT_LETTERS
    if sum(wanted) <= room:
        letters = wanted
    elif sum(needed) >= room:
        letters = needed
    else:
        part = (room - sum(needed)) / (sum(wanted) - sum(needed))
        letters = [low + part * (high - low) for low, high in zip(needed, wanted, strict=True)]
    return [count / sum(letters) for count in letters]


def _column_letters(table: Node) -> tuple[list[float], list[float]]:
    """Give each column's width with its text wrapped as far as it can be, and with none wrapped."""
    if "column_letters" not in table.meta:
        needed, wanted = [], []
        for column in zip(*table_rows(table), strict=True):
            lines = [_lines(cell) for cell in column]
            least = max(unbroken_letters(text) * size for cell in lines for text, size in cell)
            head, *body = (max(len(text) * size for text, size in cell) for cell in lines)
            for formula in descendants(column, "math_inline"):
                least = max(least, min(len(formula.content) * 0.45 + 8, 42))
            most = min(max([min(head, _MOST_HEAD_LETTERS), *body]), _MOST_COLUMN_LETTERS)
            needed.append(least + CELL_MARGIN_LETTERS)
            wanted.append(max(least, most) + CELL_MARGIN_LETTERS)
        table.meta["column_letters"] = needed, wanted
    return table.meta["column_letters"]


def _lines(cell: Node) -> list[tuple[str, float]]:
    """Give a cell's lines of text, each with its size. Those after the first are small print."""
    lines = [""]
    for part in cell_parts(cell):
        if part.type == "hardbreak":
            lines.append("")
        elif part.type != "math_inline":
            lines[-1] += plain_text(part)
    return [(lines[0], 1.0), *((line, SMALL_PRINT) for line in lines[1:])]

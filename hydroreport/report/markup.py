"""The report's Markdown: how text is escaped into it, and how it is parsed for the writers.

It is GitHub's dialect without HTML, but for `<br>`. What a paragraph is for follows from its place,
so that the source stays plain Markdown; `parse` records that in the `class` attribute.
Three comments, each a paragraph of its own, steer the pages: `<!-- new page -->`, and
`<!-- keep together -->` up to `<!-- end keep together -->`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.report.nodes import Node, nest

# Controls become their pictures. What would reorder a line, or is not valid XML, becomes U+FFFD.
_UNPRINTABLE = (
    {code: 0x2400 + code for code in range(32)}
    | dict.fromkeys([*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD)
    | dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD)
    | dict.fromkeys(map(ord, "\t\n\r\x85\u2028\u2029"), 32)
)
# What Markdown would take for markup, inside a line and at its start.
_SPECIAL = re.compile(
    r"[\\`*\[\]<|$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|!$|(?<![^ ])#|:(?=[a-z_+-][\w+-]*:)"
)
_BLOCK_MARKER = re.compile(r"^( ?(?:\d+(?=[.)](?: |$))|(?=>|[-+=]+(?: |$))))")
_PLAIN_NUMBER = re.compile(r"(−?[\d,]+(\.\d+)?)?")
_MAY_BE_MARKUP = re.compile(r"[\n\\`*_\[<$~&]")
_MOST_NESTING = 20
_CALLOUT = re.compile(r"\[!(WARNING|NOTE|IMPORTANT)\]")


def printable(text: object) -> str:
    """Put the text on one line, with nothing that a terminal or a document would act on."""
    text = str(text)
    return text if text.isprintable() else text.replace("\r\n", " ").translate(_UNPRINTABLE)


def escape(text: object) -> str:
    """Give Markdown that shows the text as it is."""
    text = printable(text)
    if _PLAIN_NUMBER.fullmatch(text):  # as most cells of a table are
        return text
    escaped = _SPECIAL.sub(r"\\\g<0>", re.sub(r"^ +| +$", " ", text))
    return _BLOCK_MARKER.sub(r"\1\\", escaped)


def _line_break(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("<br>", state.pos):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos += len("<br>")
    return True


def _quoted_maths(state: StateInline, silent: bool) -> bool:
    """GitHub's $`...`$, in which backslashes are safe from Markdown."""
    if not state.src.startswith("$`", state.pos):
        return False
    end = state.src.find("`$", state.pos + 2, state.posMax)
    if end >= 0:
        if not silent:
            state.push("math_inline", "math", 0).content = state.src[state.pos + 2 : end]
        state.pos = end + 2
    return end >= 0


def _inline(state: StateCore) -> None:
    """markdown-it's own rule, which is spared the texts without markup, such as most cells."""
    for token in state.tokens:
        if token.type == "inline" and _MAY_BE_MARKUP.search(token.content):
            token.children = state.md.inline.parse(token.content, state.md, state.env, [])
        elif token.type == "inline":
            token.children = [Token("text", "", 0, content=token.content)]


class _SafeLinkParser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(re.match(r"https?:|mailto:|[^:]*$", url, re.IGNORECASE))


def new_parser() -> MarkdownIt:
    """Make a parser of the report's dialect."""
    parser = _SafeLinkParser("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)
    parser.core.ruler.at("inline", _inline)
    parser.inline.ruler.before("math_inline", "quoted_maths", _quoted_maths)
    parser.inline.ruler.before("autolink", "line_break", _line_break)
    return parser


_template_parser = cache(new_parser)


def parse(
    markdown: str,
    has_image: Callable[[str], bool] = lambda name: False,
    parser: MarkdownIt | None = None,
) -> list[Node]:
    """Parse a text into blocks. An image for which `has_image` is false becomes its description."""
    lines = (printable(line.expandtabs(4)) for line in re.split(r"\r\n?|\n", markdown))
    tokens = (parser or _template_parser()).parse("\n".join(lines))
    for position, token in enumerate(tokens):
        if token.children:
            if any(child.level > _MOST_NESTING for child in token.children):
                raise InputError(Message("report-text-too-deep", most=_MOST_NESTING))
            children = [child for child in token.children if child.type != "text" or child.content]
            for index, child in enumerate(children):
                if child.type == "image" and not has_image(str(child.attrs["src"])):
                    description = plain_text(Node(child))
                    children[index] = Token("text", "", 0, content=description)
            token.children = children
            if position > 1 and tokens[position - 2].type == "blockquote_open":
                _mark_callout(tokens[position - 2], token)
        elif token.type == "fence" and token.info.strip() == "math":
            token.type = "math_block"
    blocks = _without_page_marks(nest(tokens))
    _assign_roles(blocks)
    return blocks


def _without_page_marks(blocks: Sequence[Node]) -> list[Node]:
    """Take out the lines that steer the pages, and record them in the `meta` of other blocks."""
    kept: list[Node] = []
    new_page, together_from = False, None
    for block in blocks:
        # This is the source, in which a name that looks like a mark has been escaped.
        match block.children[0].content if block.type == "paragraph" else "":
            case "<!-- new page -->":
                new_page = True
            case "<!-- keep together -->":
                together_from = len(kept)
            case "<!-- end keep together -->" if together_from is not None:
                for tied in kept[together_from:-1]:
                    tied.meta["keep_with_next"] = True
                together_from = None
            case _:
                block.meta["new_page"], new_page = new_page, False
                kept.append(block)
    return kept


def _mark_callout(quote: Token, inline: Token) -> None:
    assert inline.children
    if len(inline.children) > 2 and (marker := _CALLOUT.fullmatch(inline.children[0].content)):
        quote.attrs["class"] = marker[1].lower()
        del inline.children[:2]


def _assign_roles(blocks: Sequence[Node]) -> None:
    for position, block in enumerate(blocks):
        if block.type != "paragraph" or not block.children[0].children:
            continue
        kinds = [child.type for child in block.children[0].children]
        before = blocks[position - 1] if position else block
        after = blocks[position + 1] if position + 1 < len(blocks) else block
        if kinds == ["image"]:
            block.attrs["class"] = "figure"
        elif kinds[0] == "strong" and role(before) == "figure":
            block.attrs["class"] = "figure-caption"
        elif kinds[0] == "strong" and after.type == "table":
            block.attrs["class"] = "table-caption"
        elif kinds == ["em"] and (before.type == "table" or role(before) == "table-note"):
            block.attrs["class"] = "table-note"
        elif before.tag == "h1":
            block.attrs["class"] = "byline"


def role(block: Node) -> str:
    """What a block is for, such as `table-caption` or `warning`; empty for an ordinary one."""
    return str(block.attrs.get("class", ""))


def plain_text(node: Node) -> str:
    """A node's text without its markup."""
    if node.type in ("softbreak", "hardbreak"):
        return " "
    return "".join(map(plain_text, node.children)) if node.children else node.content


def table_rows(table: Node) -> list[list[Node]]:
    """A table's rows, the head first."""
    return [row.children for part in table.children for row in part.children]


def cell_parts(cell: Node) -> list[Node]:
    """The pieces of text and markup inside a table's cell."""
    return cell.children[0].children if cell.children else []


def is_number(cell: Node) -> bool:
    """Whether a cell is in a column of numbers. Such a column is aligned right."""
    return cell.attrs.get("style") == "text-align:right"


def descendants(blocks: Iterable[Node], kind: str) -> Iterator[Node]:
    """Find the nodes of one kind, at any depth."""
    for block in blocks:
        if block.type == kind:
            yield block
        else:
            yield from descendants(block.children, kind)


def anchor_headings(blocks: Iterable[Node]) -> list[dict[str, Any]]:
    """Give each heading the anchor that GitHub would, and list them."""
    headings = []
    seen: Counter[str] = Counter()
    for block in blocks:
        if block.type == "heading":
            anchor = slug = re.sub(r"[^\w -]", "", plain_text(block).lower()).replace(" ", "-")
            while not anchor or anchor in seen:
                seen[slug] += 1
                anchor = f"{slug}-{seen[slug]}"
            seen[anchor] = 0
            block.attrs["id"] = anchor
            headings.append(
                {"level": int(block.tag[1]), "text": plain_text(block), "anchor": anchor}
            )
    return headings


def resolve_links(blocks: Sequence[Node]) -> None:
    """Point each link to a bare `#` at the last heading with the link's words."""
    anchors = {heading["text"]: heading["anchor"] for heading in anchor_headings(blocks)}
    for link in descendants(blocks, "link"):
        if link.attrs["href"] == "#":
            link.attrs["href"] = "#" + anchors.get(plain_text(link).strip(), "")

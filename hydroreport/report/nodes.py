"""Parsed Markdown as a tree.

markdown-it's own tree works out each attribute anew, which is slow for hundreds of tables.
"""

from collections.abc import Iterable

from markdown_it.token import Token


class Node:
    """A block, or a piece of a line. It has the attributes of the token that opens it."""

    parent: "Node | None" = None
    previous_sibling: "Node | None" = None
    next_sibling: "Node | None" = None

    def __init__(self, token: Token) -> None:
        self.type = token.type.removesuffix("_open")
        self.tag, self.attrs, self.meta = token.tag, token.attrs, token.meta
        self.content, self.markup, self.info = token.content, token.markup, token.info
        self.level, self.hidden = token.level, token.hidden
        self.children = nest(token.children, self) if token.children else []


def nest(tokens: Iterable[Token], parent: Node | None = None) -> list[Node]:
    """Make nodes of the tokens. What lies between an opening and a closing one is its children."""
    outermost: list[Node] = []
    opened: list[Node] = []
    for token in tokens:
        if token.nesting < 0:
            opened.pop()
            continue
        node = Node(token)
        node.parent = opened[-1] if opened else parent
        siblings = opened[-1].children if opened else outermost
        if siblings:
            node.previous_sibling, siblings[-1].next_sibling = siblings[-1], node
        siblings.append(node)
        if token.nesting > 0:
            opened.append(node)
    return outermost

"""The user's own text. It is Markdown, but what was plainly not meant as markup stays as typed.

Line breaks hold, cells pasted from a spreadsheet become a table, and `20*30*5`, `> 10%` and
`[1]: Smith-2020` lose nothing.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from hydroreport.report.markup import descendants, escape, new_parser, parse
from hydroreport.report.nodes import Node

_FENCE = re.compile(r"\s*(```+(?=[^`]*$)|~~~+|\$\$(?=\s*$))")
# At the start of a line or a list's item: a sign before a number, or the "#" of "# of samples".
_SIGN = re.compile(r"^(\s*(?:[-*] +|\d+[.)] +)?)(?=>=|[>+] *[-+−±~$€£]?[.,]?\d|# of )")
_DEFINITION = re.compile(r"^(\s*(?:[-*>] +|\d+[.)] +)?)(\[[^\]]+\]):")
_PICTURE = re.compile(r'!\[([^\]]*)\]\(<?([^<>"]+?)>?(?: +"[^"]*")?\)')
_LIST_ITEM = re.compile(r"\s*([-*+•]|\d+[.)])\t[^\t]*")
_NUMBER = re.compile(r"[-+−<>]? ?[\d.,]*\d([eE][-+]?\d+)? ?%?|[-–]?")
# Latin, Greek and Cyrillic. In scripts without spaces, emphasis does start inside a "word".
_FACTOR_END, _FACTOR_START = (re.compile(rf"[^\W_\u2e80-\uffff]|[{c}]") for c in (r")\]", "("))


def parse_typed(
    text: str,
    has_image: Callable[[str], bool] = lambda name: False,
    caption: Callable[[str, str], str] = lambda name, description: "",
) -> list[Node]:
    """Parse the user's text. `caption` gives the Markdown to put under a picture, if any."""
    lines: list[str] = []
    for kind, group in groupby(_classified(text), key=lambda pair: pair[0]):
        run = [line for _, line in group]
        if kind == "code":
            lines += run
        elif kind == "cells" and len(run) > 1 and any(line[0] != "\t" for line in run):
            lines += ["", *_table(run, starts_text=not lines), ""]
        else:
            for position, line in enumerate(run):
                picture = _PICTURE.fullmatch(line.rstrip())
                if not picture or "](" in picture[2]:
                    lines.append(_as_typed(line, text))
                    continue
                lines += ["", f"![{picture[1]}](<{picture[2]}>)", ""]
                following = "".join(run[position + 1 : position + 3]).lstrip()
                if not following.lower().startswith("**fig"):  # or the user has given a caption
                    lines += [caption(unquote(picture[2]), picture[1]), ""]
    return parse("\n".join(lines), has_image, _parser())


def picture_names(text: str) -> list[str]:
    """List the files that the text shows as pictures."""
    images = descendants(parse_typed(text, lambda name: True), "image")
    return [unquote(str(image.attrs["src"])) for image in images]


def _classified(text: str) -> Iterator[tuple[str, str]]:
    """Give each line with its kind: `code`, `cells` with tabs between them, or `text`."""
    open_fence = ""
    for line in re.split(r"\r\n?|\n", text):
        fence = _FENCE.match(line)
        if open_fence or fence:
            yield "code", line
        elif "\t" in line and line.strip() and not _LIST_ITEM.fullmatch(line) and line[0] != "|":
            yield "cells", line
        else:
            yield "text", line
        if fence and not open_fence:
            open_fence = fence[1]
        elif fence and fence[1].startswith(open_fence):
            open_fence = ""


def _table(lines: Sequence[str], *, starts_text: bool) -> list[str]:
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines]
    width = max(map(len, rows))
    # An empty corner cell is lost when the spaces around a text are trimmed.
    if starts_text and len(rows[0]) == width - 1:
        rows[0].insert(0, "")
    rows = [row + [""] * (width - len(row)) for row in rows]
    columns = zip(*rows[1:], strict=True)
    rule = ["--:" if all(map(_NUMBER.fullmatch, column)) else "---" for column in columns]
    head, *body = (list(map(escape, row)) for row in rows)
    return [f"| {' | '.join(row)} |" for row in (head, rule, *body)]


def _as_typed(line: str, text: str) -> str:
    """Escape the start of a line where Markdown would swallow it."""
    if definition := _DEFINITION.match(line):
        label, words = definition[2].lower(), text.lower()
        is_link = re.match(r"\s*<?(https?|mailto):", line[definition.end() :])
        if not (is_link and (f"]{label}" in words or f"{label}[]" in words)):
            return _DEFINITION.sub(r"\1\\\2:", line)
    return _SIGN.sub(r"\1\\", line)


def _multiplication(state: StateInline, silent: bool) -> bool:
    """Take the stars in `20*30*5` and `x**2` as text."""
    if state.src[state.pos] != "*" or not state.pos:
        return False
    stars = "**" if state.src.startswith("**", state.pos) else "*"
    end = state.pos + len(stars)
    if not (_FACTOR_END.match(state.src, state.pos - 1) and _FACTOR_START.match(state.src, end)):
        return False
    # In "**bold**er" the stars end what others began.
    if stars == "**" and state.src[end].isalpha() and state.delimiters:
        return False
    if not silent:
        state.pending += stars
    state.pos = end
    return True


def _keep_breaks(state: StateCore) -> None:
    for token in state.tokens:
        for child in token.children or []:
            if child.type == "softbreak":
                child.type = "hardbreak"


def _keep_numbers(state: StateCore) -> None:
    """Start a new list where the typed numbers jump. Markdown would number them anew."""
    tokens: list[Token] = []
    last_numbers: dict[int, int] = {}  # by the depth of the list
    for token in state.tokens:
        if token.type == "list_item_open" and token.info:
            number = int(token.info)
            is_first = tokens[-1].type == "ordered_list_open"
            # "1." before every item is Markdown's way to have them numbered.
            if not is_first and number - last_numbers[token.level] not in (0, 1):
                tokens.append(Token("ordered_list_close", "ol", -1))
                tokens.append(Token("ordered_list_open", "ol", 1, attrs={"start": number}))
            last_numbers[token.level] = number
        tokens.append(token)
    state.tokens = tokens


@cache
def _parser() -> MarkdownIt:
    parser = new_parser()
    parser.inline.ruler.before("emphasis", "multiplication", _multiplication)
    parser.core.ruler.push("keep_breaks", _keep_breaks)
    parser.core.ruler.push("keep_numbers", _keep_numbers)
    return parser

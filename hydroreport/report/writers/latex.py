"""The LaTeX writer, for tables, their notes and the flags."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial

from hydroreport.report.markup import is_number, plain_text, role, table_rows
from hydroreport.report.nodes import Node
from hydroreport.report.writers import pages

_PREAMBLE = r"""
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,longtable,pdflscape}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setlength{\tabcolsep}{4pt}
\setlength{\LTcapwidth}{\textwidth}
\begin{document}"""
_GREEK = "alpha beta gamma delta epsilon theta lambda mu rho sigma tau phi omega"
_MATHS = {"−": "-", "×": r"\times", "±": r"\pm", "≤": r"\le", "≥": r"\ge", "≠": r"\ne"}
_MATHS |= {"·": r"\cdot", "Σ": r"\Sigma", "Δ": r"\Delta", "√": r"\surd", "≈": r"\approx", "′": "'"}
_MATHS |= {
    letter: f"\\{name}" for letter, name in zip("αβγδεθλμρστφω", _GREEK.split(), strict=True)
}
_ESCAPES = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    # After the end of a row, these two would be read as its options.
    | {"[": "{[}", "*": "{*}"}
    | {letter: f"${command}$" for letter, command in _MATHS.items()}
    | {chr(code): "?" for code in (*range(0x2400, 0x2420), 0xFFFD)}
)
_LOWERED = re.compile("[₀-₉ᵢᵣ]+")
_RAISED = re.compile("[⁻⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ]+")


def _escape(text: str) -> str:
    def shifted(command: str, match: re.Match[str]) -> str:
        plain = unicodedata.normalize("NFKC", match[0]).translate(_ESCAPES)
        return f"\\{command}{{{plain}}}"

    text = _RAISED.sub(partial(shifted, "textsuperscript"), text.translate(_ESCAPES))
    return _LOWERED.sub(partial(shifted, "textsubscript"), text).replace("--", "-{}-")


def _inline(node: Node) -> str:
    if node.type == "hardbreak":
        return r"\\"
    if not node.children:
        return _escape(plain_text(node))
    inner = "".join(map(_inline, node.children))
    command = {"strong": "textbf", "em": "emph"}.get(node.type)
    return f"\\{command}{{{inner}}}" if command else inner


def _cell(cell: Node, *, wraps: bool) -> str:
    text, _, small_print = _inline(cell).partition(r"\\")
    if wraps:
        text = text.replace("/", r"/\allowbreak{}")
    if not small_print:
        return text
    if wraps:
        return rf"{text}\par{{\scriptsize {small_print}\par}}"
    side = "r" if is_number(cell) else "l"
    lines = rf"{text}\\{{\scriptsize {small_print}}}"
    return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}"


def _wrapping_column(head: Node, share: float) -> str:
    side = "raggedleft" if is_number(head) else "raggedright"
    return rf">{{\{side}\arraybackslash}}p{{\dimexpr {share:.3f}\linewidth-2.1\tabcolsep}}"


def _table(table: Node, caption: str) -> str:
    rows = table_rows(table)
    wraps, landscape = pages.is_crowded(table), pages.needs_landscape([table])
    if wraps:
        shares = pages.column_shares(table, landscape=landscape)
        size, sides = "footnotesize", "".join(map(_wrapping_column, rows[0], shares))
    else:
        size, sides = "small", "".join("r" if is_number(cell) else "l" for cell in rows[0])
    head, *body = (" & ".join(_cell(cell, wraps=wraps) for cell in row) + r" \\" for row in rows)
    title = [rf"\caption{{{caption}}} \\"] if caption else []
    top = [r"\toprule", head, r"\midrule"]
    lines = [rf"{{\{size}\begin{{longtable}}{{{sides}}}", *title, *top]
    if not caption:
        lines.insert(0, r"\addtocounter{table}{-1}")  # longtable counts even these
    lines += [r"\endfirsthead", *top, r"\endhead", *body, r"\bottomrule", r"\end{longtable}}"]
    return "\n".join(lines)


def _blocks(blocks: Iterable[Node]) -> list[str]:
    parts, caption = [], ""
    for block in blocks:
        if role(block) == "table-caption":
            # LaTeX numbers the table itself.
            caption = "".join(map(_inline, block.children[0].children[1:])).strip()
        elif block.type == "table":
            parts.append(_table(block, caption))
            caption = ""
        elif block.type == "heading":
            command = "subsection" if block.tag > "h2" else "section"
            parts.append(f"\\{command}*{{{_inline(block)}}}")
        elif role(block) == "table-note":
            parts.append(f"{{\\footnotesize {_inline(block)}\\par}}")
        elif block.type == "paragraph":
            parts.append(_inline(block))
        elif block.type == "blockquote":
            parts += [r"\begin{quote}", *_blocks(block.children), r"\end{quote}"]
        else:
            parts += _blocks(block.children)
    return parts


def latex_document(blocks: Sequence[Node], paper: str) -> str:
    """Write a document that compiles as it is, and whose tables can be copied into another."""
    parts = [rf"\documentclass[{paper}paper]{{article}}" + _PREAMBLE]
    for group in pages.page_groups(blocks):
        if pages.needs_landscape(group):
            parts += [r"\begin{landscape}", *_blocks(group), r"\end{landscape}"]
        else:
            parts += _blocks(group)
    return "\n\n".join([*parts, r"\end{document}"]) + "\n"

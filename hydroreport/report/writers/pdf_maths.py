"""Formulas for the PDF: from MathML to calls of Typst's functions."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from hydroreport.report.writers.maths import BARS, mathml

_ACCENTS = ("^", "~", "˜", "˙", "¨", "→")


def literal(text: str) -> str:
    """Quote text as a Typst string, in which nothing is markup or code."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def joined(parts: Iterable[str]) -> str:
    """Put pieces of Typst content one after another."""
    return f"joined({', '.join(parts)})"


def typst_formula(latex: str) -> str:
    """Convert a formula to the body of a Typst equation."""
    return _element(mathml(latex))


def _element(element: Element) -> str:
    parts = [_element(child) for child in element]
    match element.tag, parts:
        case "mfrac", [top, bottom]:
            if element.get("linethickness") == "0":
                return f"math.vec(delim: none, {top}, {bottom})"
            return f"math.frac({top}, {bottom})"
        case "msqrt", _:
            return f"math.sqrt({joined(parts)})"
        case "mroot", [base, index]:
            return f"math.root({index}, {base})"
        case "mover", [base, _] if element[1].text in BARS:
            return f"math.overline({base})"
        case "mover", [base, _] if element[1].text in _ACCENTS:
            return f"math.accent({base}, {literal(str(element[1].text))})"
        case "msub" | "munder", [base, below]:
            return f"math.attach({base}, b: {below})"
        case "msup" | "mover", [base, above]:
            return f"math.attach({base}, t: {above})"
        case "msubsup" | "munderover", [base, below, above]:
            return f"math.attach({base}, b: {below}, t: {above})"
        case "mtable", _:
            rows = ("(" + "".join(f"{_element(cell)}, " for cell in row) + ")" for row in element)
            return f"math.mat(delim: none, {', '.join(rows)})"
        case "mspace", _:
            return "h(0.2em)"
        case _, [_, *_] if element[0].get("fence"):
            return f"math.lr({joined(parts)})"
        case _, [_, *_]:
            return joined(parts)
    return _letters(element)


def _letters(element: Element) -> str:
    text = element.text or ""
    if element.tag == "mi" and len(text) > 1:
        return f"math.op({literal(text)})"
    if len(text) != 1 or element.tag == "mtext" or element.get("mathvariant") == "normal":
        return f"math.upright({literal(text)})"
    if text == "|":
        return 'math.class("normal", symbol("|"))'
    return f"symbol({literal(text)})"

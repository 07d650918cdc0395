"""Word's native equations (OMML), from MathML."""

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from hydroreport.report.writers.maths import BARS, mathml

# MathML element -> its OMML counterpart, and the slots that its children fill, in order.
_SHAPES = {
    "mfrac": ("f", "num", "den"),
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munderover": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mover": ("limUpp", "e", "lim"),
}
_ENDS_A_SUM = ("+", "−", "=", ",")


def equation(latex: str) -> Any:
    """Convert a formula to the XML of a Word equation."""
    return _omml("oMath", _row(mathml(latex)))


def _omml(tag: str, children: Iterable[Any] = (), **properties: str) -> Any:
    element = OxmlElement(f"m:{tag}")
    if properties:
        settings = [
            OxmlElement(f"m:{key}", {qn("m:val"): value}) for key, value in properties.items()
        ]
        element.append(_omml(f"{tag}Pr", settings))
    element.extend(children)
    return element


def _row(elements: Iterable[Element]) -> list[Any]:
    """In MathML brackets and ∑ are letters in a row; in OMML they hold what they apply to."""
    converted, rest = [], list(elements)
    while rest:
        first = rest.pop(0)
        if first.text in ("(", "|") and (end := _closing_bracket(first.text, rest)) is not None:
            inside = [_omml("e", _row(rest[:end]))]
            converted.append(_omml("d", inside, begChr=first.text, endChr=str(rest[end].text)))
            del rest[: end + 1]
        elif first.text == "∑" or (first.tag != "mrow" and len(first) and first[0].text == "∑"):
            converted.append(_sum(first, rest))
        else:
            converted += _element(first)
    return converted


def _closing_bracket(opening: str, rest: list[Element]) -> int | None:
    depth = 0
    for position, element in enumerate(rest):
        if depth == 0 and element.text == (")" if opening == "(" else "|"):
            return position
        depth += {"(": 1, ")": -1}.get(element.text or "", 0)
    return None


def _sum(sign: Element, rest: list[Element]) -> Any:
    """Take the term that follows a ∑ out of `rest`."""
    term: list[Element] = []
    while rest and rest[0].text not in (*_ENDS_A_SUM, "∑"):
        end = _closing_bracket(rest[0].text, rest[1:]) if rest[0].text in ("(", "|") else None
        size = 1 if end is None else end + 2
        term += rest[:size]
        del rest[:size]
    limits = dict(zip(("sub", "sup"), list(sign)[1:], strict=False))
    slots = [_omml(name, _row([limits[name]] if name in limits else [])) for name in ("sub", "sup")]
    hidden = {f"{name}Hide": "0" if name in limits else "1" for name in ("sub", "sup")}
    return _omml("nary", [*slots, _omml("e", _row(term))], chr="∑", limLoc="subSup", **hidden)


def _element(element: Element) -> list[Any]:
    if element.tag == "mover" and element[-1].text in BARS:
        return [_omml("bar", [_omml("e", _row(element[:1]))], pos="top")]
    if element.tag in _SHAPES:
        tag, *names = _SHAPES[element.tag]
        filled = (_omml(name, _row([child])) for name, child in zip(names, element, strict=False))
        return [_omml(tag, filled)]
    if element.tag == "msqrt":
        return [_omml("rad", [_omml("deg"), _omml("e", _row(element))], degHide="1")]
    if element.tag == "mroot":
        slots = [_omml("deg", _row(element[1:])), _omml("e", _row(element[:1]))]
        return [_omml("rad", slots, degHide="0")]
    content = "\u2009" if element.tag == "mspace" else element.text
    if not content:
        return _row(element)
    text = _omml("t")
    text.text = content
    text.set(qn("xml:space"), "preserve")
    is_name = element.tag == "mi" and (len(content) > 1 or element.get("mathvariant") == "normal")
    if is_name or element.tag == "mtext":
        return [_omml("r", [text], nor="1")]  # upright letters
    return [_omml("r", [text])]

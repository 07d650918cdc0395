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
    return _make("oMath", _row(mathml(latex)))


def _make(tag: str, children: Iterable[Any] = (), **properties: str) -> Any:
    element = OxmlElement(f"m:{tag}")
    if properties:
        settings = (OxmlElement(f"m:{key}", {qn("m:val"): v}) for key, v in properties.items())
        element.append(_make(f"{tag}Pr", settings))
    element.extend(children)
    return element


def _row(elements: Iterable[Element]) -> list[Any]:
    """In MathML brackets and ∑ are letters in a row; in OMML they hold what they apply to."""
    made, rest = [], list(elements)
    while rest:
        first = rest.pop(0)
        if first.text in ("(", "|") and (end := _closing(first.text, rest)) is not None:
            inside = [_make("e", _row(rest[:end]))]
            made.append(_make("d", inside, begChr=first.text, endChr=str(rest[end].text)))
            del rest[: end + 1]
        elif first.text == "∑" or (first.tag != "mrow" and len(first) and first[0].text == "∑"):
            made.append(_sum(first, rest))
        else:
            made += _element(first)
    return made


def _closing(opening: str, rest: list[Element]) -> int | None:
    depth = 0
    for position, element in enumerate(rest):
        if depth == 0 and element.text == (")" if opening == "(" else "|"):
            return position
        depth += (element.text == "(") - (element.text == ")")
    return None


def _sum(sign: Element, rest: list[Element]) -> Any:
    """Take the term that follows a ∑ out of `rest`."""
    term: list[Element] = []
    while rest and rest[0].text not in (*_ENDS_A_SUM, "∑"):
        end = _closing(rest[0].text, rest[1:]) if rest[0].text in ("(", "|") else None
        size = 1 if end is None else end + 2
        term += rest[:size]
        del rest[:size]
    limits = dict(zip(("sub", "sup"), list(sign)[1:], strict=False))
    slots = [_make(name, _row([limits[name]] if name in limits else [])) for name in ("sub", "sup")]
    hidden = {f"{name}Hide": "0" if name in limits else "1" for name in ("sub", "sup")}
    return _make("nary", [*slots, _make("e", _row(term))], chr="∑", limLoc="subSup", **hidden)


def _element(element: Element) -> list[Any]:
    if element.tag == "mover" and element[-1].text in BARS:
        return [_make("bar", [_make("e", _row(element[:1]))], pos="top")]
    if element.tag in _SHAPES:
        tag, *slots = _SHAPES[element.tag]
        filled = (_make(slot, _row([child])) for slot, child in zip(slots, element, strict=False))
        return [_make(tag, filled)]
    if element.tag in ("msqrt", "mroot"):
        plain = element.tag == "msqrt"
        degree, base = ([], list(element)) if plain else (element[1:], element[:1])
        slots = [_make("deg", _row(degree)), _make("e", _row(base))]
        return [_make("rad", slots, degHide=str(int(plain)))]
    content = "\u2009" if element.tag == "mspace" else element.text
    if not content:
        return _row(element)
    text = _make("t")
    text.text = content
    text.set(qn("xml:space"), "preserve")
    name = element.tag == "mi" and (len(content) > 1 or element.get("mathvariant") == "normal")
    return [_make("r", [text], **({"nor": "1"} if name or element.tag == "mtext" else {}))]

"""Formulas: from LaTeX to MathML, and from that to a line of plain text."""

import html
import json
import re
from functools import cache, lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from hydroreport.report.markup import printable

# LaTeX can also ask for links, classes and styles.
_HARMLESS_ATTRIBUTES = re.compile(
    "accent|columnalign|displaystyle|fence|form|linethickness|mathvariant|stretchy|width"
)
FORMULAS_PATH = Path(__file__).with_name("formulas.json")  # docs/generate.py writes it
BARS = ("¯", "―", "‾")


@lru_cache(maxsize=512)
def mathml(latex: str) -> Element:
    """A formula as MathML. The indicators' own are stored, since the converter is slow to load."""
    stored = _stored_formulas().get(latex)
    return fromstring(stored) if stored else converted(latex)


@cache
def _stored_formulas() -> dict[str, str]:
    return json.loads(FORMULAS_PATH.read_text("utf-8"))


def converted(latex: str) -> Element:
    """Convert a formula to MathML. LaTeX that cannot be converted is shown as typed."""
    from latex2mathml.converter import convert_to_element

    try:
        # latex2mathml does not know \arg.
        root = convert_to_element(re.sub(r"\\arg\b", r"\\mathrm{arg}\\,", latex))
    except Exception:  # latex2mathml's errors share no base class
        root = Element("math")
        SubElement(root, "mtext").text = html.escape(latex)
    for element in root.iter():
        element.attrib = {
            key: value for key, value in element.items() if _HARMLESS_ATTRIBUTES.fullmatch(key)
        }
        element.text = element.text and printable(html.unescape(element.text))
        if element.tag == "mo" and element.text in ("(", ")", "|") and not element.get("fence"):
            element.set("stretchy", "false")
            element.attrib |= {"lspace": "0.05em", "rspace": "0.05em"}
        elif element.tag == "mo" and element.text == "∑":
            element.set("largeop", "false")
        elif element.tag == "mover" and element[-1].text in ("&#x000AF;", *BARS):
            element.set("accent", "true")
    for row in list(root.iter("mrow")):
        _lift_powers(row)
        _join_names(row)
    return root


def _lift_powers(row: Element) -> None:
    """In `(a + b)^2` LaTeX raises the last bracket alone. Raise the whole group."""
    opened: list[Element] = []
    for child in list(row):
        if child.text == "(":
            opened.append(child)
        elif opened and child.text == ")":
            opened.pop()
        elif opened and child.tag == "msup" and child[0].text == ")":
            start, end = list(row).index(opened.pop()), list(row).index(child)
            group = Element("mrow")
            group.extend([*row[start:end], child[0]])
            child[0] = group
            del row[start:end]


def _join_names(row: Element) -> None:
    """Make one name of the upright letters of `\\mathrm{RMSE}`."""
    if len(row) > 1 and all(child.get("mathvariant") == "normal" for child in row):
        row[0].text = "".join(child.text or "" for child in row)
        del row[1:]


def mathml_text(latex: str, *, block: bool) -> str:
    """Write a formula as a MathML element for a web page."""
    root = Element("math", {"display": "block"} if block else {})
    root.extend(mathml(latex))
    return tostring(root, encoding="unicode")


def linear(latex: str) -> str:
    """Write a formula on one line.

    >>> linear(r"\\frac{1}{n}\\sum e_i^2")
    '(1/n) ∑ e_i²'
    """
    return " ".join(_line(mathml(latex)).split()).replace("( ", "(").replace(" )", ")")


def _line(element: Element) -> str:
    parts = [_line(child).strip() for child in element]
    match element.tag, parts:
        case "mfrac", [top, bottom]:
            return f" ({_grouped(top)}/{_grouped(bottom)}) "
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "msub" | "munder", [base, below]:
            lowered = f"{base}_{_grouped(below)}"
            return f"{lowered} " if base == "∑" else lowered
        case "mover", [base, above] if above in BARS:
            return f"mean({base})"
        case "msup" | "mover", [base, above]:
            return base + _power(above)
        case "msubsup" | "munderover", [base, below, above]:
            return f"{base}_{_grouped(below)}{_power(above)}"
        case "mspace", _:
            return " "
        case "mrow", [factor, mean] if mean.startswith("mean("):
            return f"{factor} {mean}"
    text = element.text or ""
    if text in ("+", "−", "=", "<", ">", "≤", "≥", "·", "⋅", ":", "∑", "ln", "max"):
        return f" {text} "
    return text + "".join(map(_line, element))


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.]+|\|[^|]*\||(mean)?\([^()]*\)", text) else f"({text})"


def _power(text: str) -> str:
    return {"2": "²", "3": "³"}.get(text, f"^{_grouped(text)}")

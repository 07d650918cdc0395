"""The catalogue of messages and the source agree."""

import ast
import re
import tomllib
from collections import Counter
from pathlib import Path

import jinja2
import pytest

from hydroreport.messages import Message, catalogue, entries_in

ROOT = Path(__file__).parents[1]
CATALOGUE_FILES = sorted((ROOT / "templates/messages").iterdir())
# A template puts in an entry with message("code", ...).
CODE_IN_TEMPLATE = re.compile(r"""\bmessage\(\s*["']([\w.-]+)["'](\s*~)?""")


@pytest.fixture(scope="module")
def nodes():
    """Every node of the syntax trees of the package."""
    paths = (ROOT / "hydroreport").rglob("*.py")
    return [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]


@pytest.fixture(scope="module")
def template_patterns():
    """Patterns for the codes that templates and the entries themselves use."""
    patterns = set()
    for path in [*(ROOT / "templates").rglob("*"), *(ROOT / "hydroreport").rglob("*.html")]:
        if path.suffix in (".toml", ".j2", ".html"):
            text = re.sub(r"(?m)^#.*", "", path.read_text("utf-8"))
            for code, is_prefix in CODE_IN_TEMPLATE.findall(text):
                patterns.add(re.escape(code) + (".+" if is_prefix else ""))
    return patterns


def code_pattern(node):
    """A pattern for the codes that a string or an f-string can give; None for other nodes."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return re.escape(node.value)
    if isinstance(node, ast.JoinedStr):
        return "".join(code_pattern(part) or ".+" for part in node.values)
    return None


def test_no_code_is_defined_twice():
    tables = [tomllib.loads(path.read_text("utf-8")) for path in CATALOGUE_FILES]
    counts = Counter(code for table in tables for code, _ in entries_in(table))
    assert [code for code, count in counts.items() if count > 1] == []


def test_every_code_in_the_source_is_in_the_catalogue(nodes, template_patterns):
    patterns = set(template_patterns)
    for node in nodes:
        if isinstance(node, ast.Call) and node.args:
            takes_code = re.fullmatch(r"Message|.+\.within", ast.unparse(node.func))
            if takes_code and (pattern := code_pattern(node.args[0])):
                patterns.add(pattern)
    assert len(patterns) > 100
    codes = "\n".join(catalogue())
    assert [pattern for pattern in patterns if not re.search(f"(?m)^{pattern}$", codes)] == []


def test_every_entry_is_used(nodes, template_patterns):
    strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
    built = {code_pattern(node) for node in nodes if isinstance(node, ast.JoinedStr)}
    # A code that is built has a fixed first or last word.
    built = {pattern for pattern in built if re.search(r"^[a-z]+\\[-.]|\\-[a-z]+$", pattern)}
    used = re.compile("|".join(built | template_patterns))
    assert [code for code in catalogue() if code not in strings and not used.fullmatch(code)] == []


def test_every_flag_has_its_words_and_is_in_the_manual(nodes):
    manual = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("flags.md", "check.md"))
    needed, undocumented = [], []
    for node in nodes:
        if not (isinstance(node, ast.Call) and ast.unparse(node.func) in ("Flag", "flag_cases")):
            continue
        if not isinstance(node.args[0], ast.Constant):
            continue
        code = node.args[0].value
        needed += [f"flag.{code}.title", f"flag.{code}.remedy"]
        cites = len(node.args) > 3 or any(word.arg == "references" for word in node.keywords)
        if not cites:
            needed.append(f"flag.{code}.source")
        if f"`{code}`" not in manual:
            undocumented.append(code)
    assert len(needed) > 30
    assert [code for code in needed if code not in catalogue()] == [], "add these to flags.toml"
    assert undocumented == [], "add these to docs/flags.md"


def test_a_missing_entry_says_where_to_add_it():
    with pytest.raises(KeyError, match="no-such-code is missing from templates/messages"):
        str(Message("no-such-code"))


def test_every_entry_is_a_valid_template():
    environment = jinja2.Environment()
    for code, entry in catalogue().items():
        for text in entry.values() if isinstance(entry, dict) else [entry]:
            assert environment.parse(text, name=code).body, code


def test_a_plural_follows_the_count():
    words = [str(Message("flag-more-cases", count=count)) for count in (1, 1200)]
    assert words == ["There is one more case.", "There are 1,200 more cases."]

"""The Word file against the schema of ISO/IEC 29500, which is not part of the project."""

import os
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from lxml import etree

import hydroreport as hr

SCHEMA = 'xmlns="http://www.w3.org/2001/XMLSchema"'
XML = "http://www.w3.org/XML/1998/namespace"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
IGNORABLE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Ignorable"


def test_the_word_file_is_valid(tmp_path):
    path = os.environ.get("HYDROREPORT_WORD_SCHEMA")
    if not path:
        pytest.skip("HYDROREPORT_WORD_SCHEMA does not name wml.xsd")
    # The standard's files use xml:space, and do not say where it is defined.
    (tmp_path / "xml.xsd").write_text(
        f'<schema {SCHEMA} targetNamespace="{XML}"><attribute name="space"/></schema>'
    )
    (tmp_path / "all.xsd").write_text(
        f'<schema {SCHEMA}><import namespace="{XML}" schemaLocation="xml.xsd"/>'
        f'<import namespace="{WORD}" schemaLocation="{Path(path).resolve().as_uri()}"/></schema>'
    )
    schema = etree.XMLSchema(file=str(tmp_path / "all.xsd"))
    result = hr.evaluate(hr.example("friction"), require="pmare<=5")
    archive = ZipFile(BytesIO(result.document.files("report.docx")["report.docx"]))
    for part in "document", "styles", "numbering", "footer1":
        root = etree.fromstring(archive.read(f"word/{part}.xml"))
        root.attrib.pop(IGNORABLE, None)
        assert schema.validate(root), schema.error_log

"""Files of a known kind that cannot be read. The refusal says what to export instead."""

import re

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.vocabulary import topic


def refuse_by_signature(content: bytes) -> None:
    """Refuse a file that starts as one of these kinds does."""
    for kind, signature in topic("foreign_files")["signatures"].items():
        if re.match(signature.encode(), content, re.DOTALL):
            raise InputError(Message(f"foreign-{kind}"))


def refuse_by_name(name: str) -> None:
    """Refuse a binary file whose name shows its kind. Text may have any name."""
    for kind, pattern in topic("foreign_files")["names"].items():
        if re.fullmatch(pattern, name, re.IGNORECASE):
            raise InputError(Message(f"foreign-{kind}"))

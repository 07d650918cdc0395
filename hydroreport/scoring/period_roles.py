"""What each period is for: calibration or validation."""

import re
from collections.abc import Mapping, Sequence

from hydroreport.messages import Message
from hydroreport.scoring.row_filter import match_names
from hydroreport.settings import fold
from hydroreport.vocabulary import topic
from hydroreport.vocabulary.names import plain_words


def period_roles(periods: Sequence[str], given: Mapping[str, str]) -> dict[str, str]:
    """Each period's role, as it is given or else as its name says. It is "none" if unknown."""
    roles = {period: _role_by_name(period) for period in periods if period}
    for name, role in given.items():
        (period,) = match_names("period", [name], roles)
        roles[period] = role
    return roles


def _role_by_name(period: str) -> str:
    name = " ".join(plain_words(period))
    patterns = topic("review")["periods"]
    roles = [role for role, pattern in patterns.items() if re.search(pattern, name)]
    return roles[0] if len(roles) == 1 else "none"


def role_notes(roles: Mapping[str, str]) -> list[Message]:
    """Say the role of each period whose name is not that role. If none has a role, say nothing."""
    if set(roles.values()) == {"none"}:
        return []
    return [
        Message(f"period-role-{role}", period=period)
        for period, role in roles.items()
        if fold(period) != role
    ]

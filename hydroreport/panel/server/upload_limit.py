"""How large an upload may be, which the server that the panel runs under decides."""

import os

OWN_LIMIT = 500_000_000
JUPYTER_LIMIT = 10_000_000
# How our own servers tell their kernels.
LIMIT_VARIABLE = "HYDROREPORT_UPLOAD_LIMIT"


def upload_limit() -> int:
    """The largest upload in bytes."""
    return int(os.environ.get(LIMIT_VARIABLE, JUPYTER_LIMIT))

"""`python -m benchmarks.fields`: a default report with a field's analyses, and without them.

Each report is a process of its own, so that the libraries which only a field needs are counted.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks import data
from benchmarks.timing import duration, machine, processor_seconds

FIELDS = {"tide": data.tides, "river_flow": data.rivers}


def report_seconds(path: Path, kind: str) -> float:
    command = [sys.executable, "-m", "hydroreport", "report", path.name, "--kind", kind]
    return min(processor_seconds(command, path.parent) for _ in range(2))


if __name__ == "__main__":
    print(machine("matplotlib", "utide"), end="\n\n")
    print("| Kind | Stations | Processor time | As `general` | Ratio |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pairs.csv")
        for kind in sys.argv[1:] or FIELDS:
            for count in 10, 100:
                FIELDS[kind](count).to_csv(path, index=False)
                seconds, general = report_seconds(path, kind), report_seconds(path, "general")
                ratio = f"{seconds / general:.2f}×"
                cells = kind, str(count), duration(seconds), duration(general), ratio
                print("|", " | ".join(cells), "|", flush=True)

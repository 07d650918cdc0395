"""A folder to practise in, beside the notebook, and files to practise on."""

from pathlib import Path

from hydroreport.examples import example
from hydroreport.files import write_files

_FOOT = 0.3048  # m


def scratch_folder() -> Path:
    """The folder `practice`, which is made in the working folder so that the learner sees it."""
    folder = Path("practice")
    folder.mkdir(exist_ok=True)
    return folder


def practice_files() -> Path:
    """The folder `practice`, with the simulated estuary's tide and salinity as a study's files.

    The gauges' file has semicolons and decimal commas. The runs give the tide in feet, and know
    the station Upper reach as XS44. A file that is already there is kept.
    """
    estuary, folder = example("estuary"), scratch_folder()
    gauges = estuary.table.query("parameter != 'Temperature'")
    texts = {"gauges": gauges.to_csv(index=False, sep=";", decimal=",")}
    for name, run in estuary.runs.items():
        run = run.query("parameter != 'Temperature'").replace({"station": {"Upper reach": "XS44"}})
        tide = run["parameter"] == "Tide"
        run.loc[tide, "value"] = (run.loc[tide, "value"] / _FOOT).round(3)
        run.loc[tide, "unit"] = "ft"
        texts[name.lower()] = run.to_csv(index=False)
    contents = {folder / f"simulated-{name}.csv": text.encode() for name, text in texts.items()}
    write_files({path: content for path, content in contents.items() if not path.exists()})
    return folder

"""The course: each `Lesson`, the `Capstone`, all as one `Course`, and what the notebooks call."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hydroreport.lessons.displays import preview, show_figures, show_flags
    from hydroreport.lessons.machinery.capstone import Capstone
    from hydroreport.lessons.machinery.course_page import Course
    from hydroreport.lessons.machinery.lesson import Lesson
    from hydroreport.lessons.paper import beside_table2, beside_the_text, shaikh_readings
    from hydroreport.lessons.practice import practice_files, scratch_folder

__all__ = [
    "Capstone",
    "Course",
    "Lesson",
    "beside_table2",
    "beside_the_text",
    "practice_files",
    "preview",
    "scratch_folder",
    "shaikh_readings",
    "show_figures",
    "show_flags",
]

# Imported on first use, so that copying the course loads no widgets.
_MODULES = {
    "machinery.capstone": ("Capstone",),
    "machinery.course_page": ("Course",),
    "displays": ("preview", "show_figures", "show_flags"),
    "machinery.lesson": ("Lesson",),
    "paper": ("beside_table2", "beside_the_text", "shaikh_readings"),
    "practice": ("practice_files", "scratch_folder"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

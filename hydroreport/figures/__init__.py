"""The figures of a study. matplotlib is not imported until one is drawn."""

from hydroreport.figure_types import FIGURES, FigureType
from hydroreport.figures.gallery import Gallery
from hydroreport.figures.styles import model_colours

__all__ = ["FIGURES", "FigureType", "Gallery", "model_colours"]

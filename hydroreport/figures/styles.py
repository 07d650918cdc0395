"""The colour, marker and dashes that a model keeps in every figure."""

from typing import Any, NamedTuple

from hydroreport.scoring import Study

INK, MUTED, RULE, GRID = "#1f2933", "#5b6672", "#9aa3ad", "#e6e9ec"  # greys, darkest first
BAND, BAND_EDGE = "#dde3e9", "#bcc5ce"

# From the colour-blind-safe sets of Okabe and Ito and of Paul Tol, dark and light by turns.
_COLOURS = (
    *("#0072b2", "#e69f00", "#882255", "#009e73", "#56b4e9", "#d55e00"),
    *("#332288", "#cc79a7", "#117733", "#999933", "#aa4499", "#777777"),
)
_MARKERS = "os^DvPX<>p*h"
_DASHES = (
    *((), (4.5, 1.3), (1.2, 1.1), (5, 1.2, 1.2, 1.2), (2.5, 1.5), (9, 1.5)),
    *((4, 1, 1, 1, 1, 1), (1, 2.4), (8, 1.2, 3, 1.2), (4, 3), (9, 1, 1, 1), (1, 1, 1, 3)),
)


# Keywords for one of matplotlib's artists.
Keywords = dict[str, Any]


class ModelStyle(NamedTuple):
    """How one model is drawn."""

    colour: str
    marker: str
    dashes: tuple[float, ...]

    @property
    def line(self) -> Keywords:
        """Keywords for a line in this style."""
        return {"color": self.colour, "linestyle": (0, self.dashes) if self.dashes else "-"}

    @property
    def point(self) -> Keywords:
        """Keywords for unjoined markers in this style."""
        return {"color": self.colour, "marker": self.marker, "linestyle": "none"}


def model_styles(study: Study) -> dict[str, ModelStyle]:
    """Style the models by their place among all paired, so that dropping one changes no other."""
    styles = {}
    # The best of many runs are styled by rank, or two of them could get one colour.
    models = study.models if study.all_runs else (*study.pairs.roster, *study.pairs.predicted)
    for place, model in enumerate(dict.fromkeys(models)):
        # When the colours are used again, each gets another marker and other dashes.
        repeats, colour = divmod(place, len(_COLOURS))
        shape = (colour + repeats) % len(_MARKERS)
        styles[model] = ModelStyle(_COLOURS[colour], _MARKERS[shape], _DASHES[shape])
    return {model: styles[model] for model in study.models}


def model_colours(study: Study) -> dict[str, str]:
    """Each model's colour, as `#rrggbb`."""
    return {model: style.colour for model, style in model_styles(study).items()}

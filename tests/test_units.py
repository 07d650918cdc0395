import pint
import pytest

from hydroreport import units
from hydroreport.errors import InputError
from hydroreport.vocabulary import topic


@pytest.mark.parametrize(
    ("label", "shown"),
    [
        ("m3/s", "m³/s"),
        ("m^3 s^-1", "m³/s"),
        ("CMS", "m³/s"),
        ("cubic feet per second", "ft³/s"),
        ("MG/L", "mg/L"),
        ("ug/l", "µg/L"),
        ("ML/day", "ML/d"),
        ("ml", "mL"),
        ("degrees_Celsius", "°C"),
        ("ºC", "°C"),
        ("uS/cm @25C", "µS/cm"),
        ("mg-N/l", "mg/L as N"),
        ("PPT", "ppt"),
        ("g m-2 d-1", "g/m²/d"),
    ],
)
def test_spellings(label, shown):
    assert units.is_unit(label)
    assert units.printed(label) == shown


@pytest.mark.parametrize(
    "label",
    [
        *("", "obs", "run 2", "2011", "max", "min", "m1", "a/b", "/", "mod", "a", "L2", "1"),
        *("MW-1", "MH-1", "10 cm", "1000 m", "1000 hPa", "1000", "MG", "MG/D", "MM3", "MT", "tons"),
    ],
)
def test_other_words_are_left_alone(label):
    assert not units.is_unit(label)
    assert units.printed(label) == label


# The factors are those of NIST Special Publication 811.
@pytest.mark.parametrize(
    ("value", "source", "target", "expected"),
    [
        (1, "cfs", "m3/s", 0.3048**3),
        (1, "m3/s", "L/s", 1000),
        (3600, "L/h", "lps", 1),
        (1, "MGD", "m3/d", 3785.411784),
        (1, "mca", "kPa", 9.80665),
        (1, "knots", "m/s", 1852 / 3600),
        (212, "F", "C", 100),
        (20, "C", "K", 293.15),
        (35, "ppt", "PSU", 35),
        (1, "g/m3", "mg/L", 1),
        (1, "mg/L as N", "ug/L as N", 1000),
        (1, "mS/cm", "umhos/cm", 1000),
        (3.141592653589793, "rad", "deg", 180),
        (1, "ft NAVD88", "m NAVD 88", 0.3048),
        (7, "widgets", "Widgets", 7),
        (1, "Mm3", "hm3", 1),
        (1, "Mm³/yr", "MCM/a", 1),
        (1e9, "mm3", "m3", 1),
        (1, "Mg/ha", "t/ha", 1),
        (1, "Mg ha-1 yr-1", "kg/ha/yr", 1000),
        (1, "Mg/L", "MG/L", 1),
        (1, "MG/L", "g/m3", 1),
        (1, "ML/L", "mL/L", 1),
        (1, "ML", "mL", 1e9),
        (1, "mM", "umol/L", 1000),
        (86.4, "MLD", "m3/s", 1),
        (1, "GL", "ML", 1000),
        (1, "TAF", "thousand acre feet", 1),
        (1, "thousands of acre feet", "ft^3", 43_560_000),
        (1, "million cubic feet", "ft3", 1e6),
        (86400, "cubic feet per day", "ft^3/s", 1),
        (1, "gallons per minute", "gpm", 1),
        (1, "million gallons per day", "MGD", 1),
        (1, "10^6 m3", "hm3", 1),
        (1, "10⁶ m³", "m3 x 10^6", 1),
        (1, "1000 m3/d", "ML/d", 1),
        (1, "cfs x1000", "kcfs", 1),
        (1, "x1000 m3", "m3 (thousands)", 1),
        (0.3048, "masl", "ft", 1),
        (1, "m a.s.l.", "meters above sea level", 1),
        (1, "mAOD", "m OD", 1),
        (1, "m AHD", "cm", 100),
        (1, "m3s-1", "Ls-1", 1000),
        (1, "ms-1", "cms-1", 100),
        (1, "Wm-2", "MJ m-2 d-1", 0.0864),
        (1, "kg m-2 s-1", "g/(m2 s)", 1000),
        (1, "mmol N m-3", "umol/L as N", 1),
        (35, "1e-3", "PSU", 35),
        (35, "0.001", "g kg-1", 35),
        (35, "1", "PSU", 35),
        (0.5, "1", "%", 50),
        (1, "S m-1", "uS/cm", 10_000),
        (273.15, "degree_K", "degrees_C", 0),
        (300, "degree Kelvin", "K", 300),
        (1000, "mu g/l", "mg/L", 1),
        (1, "microgram per liter", "ppb", 1),
    ],
)
def test_conversion(value, source, target, expected):
    scale, shift = units.conversion(source, target)
    assert value * scale + shift == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("mg/L as N", "mg/L as NO3"),
        ("m", "m3/s"),
        ("ppt", "L"),
        ("ppt", "%"),
        ("deg", "%"),
        ("NTU", "FNU"),
        ("mca", "s"),
        ("m NAVD88", "m NGVD29"),
        ("furlong", "m"),
        ("MG", "mg"),
        ("masl", "mbgl"),
        ("mm/month", "mm/d"),
        ("x1000", "m3/s"),
        ("1", "ppt"),
    ],
)
def test_refusals(source, target):
    assert not units.convertible(source, target)
    with pytest.raises(InputError, match="Cannot convert"):
        units.conversion(source, target)


@pytest.mark.parametrize("label", ["1", "0.001", "1e-3", "s-1"])
def test_bare_numbers_are_units_only_where_a_format_states_them(label):
    assert not units.is_unit(label)
    assert units.dimension(label) is not None


@pytest.mark.parametrize(
    ("dimension", "labels"),
    [
        ("length", ["mm", "masl"]),
        ("volume", ["hm3", "TAF", "million gallons"]),
        ("mass", ["kg", "Mg"]),
        ("mass per area", ["t/ha", "kg m-2"]),
        ("concentration", ["mg/L as N", "ppm", "mmol m-3"]),
        ("temperature", ["K", "°F"]),
        ("rate", ["cfs", "mm/month", "kg m-2 s-1", "kn"]),
        ("other", ["kPa", "%", "ha", "1"]),
        (None, ["widgets", ""]),
    ],
)
def test_dimension(dimension, labels):
    assert {units.dimension(label) for label in labels} == {dimension}


def test_what_is_printed_reads_back_as_the_same_unit():
    labels = [*topic("units")["whole"], *(f"{part}/d" for part in topic("units")["parts"])]
    for label in [*labels, "million m3", "x1000", "1e-3 m", "masl", "Mg/ha", "d-1", "mgN/L"]:
        assert units.dimension(label), label
        assert units.printed(units.printed(label)) == units.printed(label)
        assert units.conversion(label, units.printed(label)) == (1, 0)


def test_factors_and_names_agree_with_pint():
    registry = pint.UnitRegistry()
    families = {
        "m": "cm mm km hm ft inch mile",
        "m**3/s": "L/s ft**3/s gallon/minute megaliter/day gigaliter/year cubic_foot/hour",
        "kg/m**2": "tonne/hectare megagram/hectare lb/ft**2 g/cm**2 ng/mm**2",
        "m/s": "knot mph km/hour mm/week",
        "Pa": "hPa kPa MPa bar decibar millibar atm psi mmHg",
        "K": "degC degF",
        "mol/m**3": "mmol/L umol/L nmol/mL",
        "S/m": "mS/cm uS/cm dS/m mS/m",
    }
    for base, others in families.items():
        for other in others.split():
            quantity = registry.Quantity(7.0, other)
            scale, shift = units.conversion(str(quantity.units), str(registry.Unit(base)))
            assert 7 * scale + shift == pytest.approx(quantity.m_as(base), rel=1e-12), other

"""How the files of some formats begin. A file is told by this before its reader is imported."""

import re

DFS = b"DHI_DFS"
DSS7 = re.compile(rb"ZDSS.{12}7-", re.DOTALL)
NETCDF = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
SWMM = b"\x5a\x48\xc3\x1e"
ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

# SWAT's output.rch.
RCH_HEADER = re.compile(rb"^ *RCH +GIS +([A-Z ]+?) +AREAkm2(.*)\n(REACH.*|\Z)", re.MULTILINE)
# SWAT+'s channels: the names, their units, and the first row.
CHANNEL_HEADER = re.compile(
    rb"^( *jday[ ,]+mon[ ,]+day[ ,]+yr[ ,]+unit[ ,]+gis_id[ ,]+name\b.*\bflo_out\b.*)\n"
    rb"([ ,]+[a-z].*)\n(.*)",
    re.MULTILINE,
)

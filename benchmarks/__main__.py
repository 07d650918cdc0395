"""`python -m benchmarks [GROUP...]`: check that both sides agree, then time them."""

import sys
import warnings

import numpy as np

from benchmarks.peers import BENCHMARKS
from benchmarks.timing import best_times, duration, machine

# HydroErr warns of every missing value.
warnings.simplefilter("ignore")
print(machine("HydroErr", "modelskill", "scores", "scipy"), end="\n\n")
print("| Work | Beside | hydroreport | Peer | Ratio |\n|---|---|--:|--:|--:|")
for group in sys.argv[1:] or BENCHMARKS:
    for work, peer, run_hydroreport, run_peer, tolerance in BENCHMARKS[group]():
        numbers = (np.asarray(run(), float) for run in (run_hydroreport, run_peer))
        np.testing.assert_allclose(*numbers, rtol=tolerance, atol=tolerance / 1e3)
        seconds, peer_seconds = best_times(run_hydroreport, run_peer)
        ratio = peer_seconds / seconds
        cells = work, peer, duration(seconds), duration(peer_seconds), f"{ratio:.3g}×"
        print("|", " | ".join(cells), "|", flush=True)

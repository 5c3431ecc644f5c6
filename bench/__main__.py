"""Measures Hoplet on loopback, with the server on one core and the load on another."""

import argparse
import os
import tempfile
from pathlib import Path

from . import creates, redirects, statistics
from .servers import LOAD_CORE

PARTS = {"redirects": redirects.run, "creates": creates.run, "statistics": statistics.run}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("binary", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument(
        "--seconds", type=int, default=10, choices=range(1, 601), metavar="N", help="per round"
    )
    arguments = parser.parse_args()

    os.sched_setaffinity(0, {LOAD_CORE})
    for name in arguments.only or PARTS:
        print(f"\n== {name}", flush=True)
        # Not in /tmp, which may be in memory, where a sync costs nothing.
        with tempfile.TemporaryDirectory(dir=arguments.binary.parent) as folder:
            PARTS[name](arguments.binary.resolve(), Path(folder).resolve(), arguments.seconds)


main()

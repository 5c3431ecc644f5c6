"""One part of the benchmark, on loopback. scripts/bench starts the servers that it needs."""

import argparse
import os
import tempfile
from pathlib import Path

from . import clickhouse, cluster, creates, imports, redirects, statistics
from .servers import LOAD_CORE

ON_ONE_CORE = {"redirects": redirects.run, "creates": creates.run, "statistics": statistics.run}
PARTS = {**ON_ONE_CORE, "imports": imports.run, "cluster": cluster.run, "clickhouse": clickhouse.run}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--seconds", type=int, required=True, choices=range(1, 601), metavar="N")
    arguments = parser.parse_args()

    if arguments.part in ON_ONE_CORE:
        os.sched_setaffinity(0, {LOAD_CORE})
    with tempfile.TemporaryDirectory() as folder:
        PARTS[arguments.part](arguments.binary.resolve(), Path(folder), arguments.seconds)


main()

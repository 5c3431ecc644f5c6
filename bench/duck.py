"""The same filtered report from DuckDB, on one thread over a file of its own."""

import os
import time
from pathlib import Path
from statistics import median
from typing import Any

import duckdb  # type: ignore[import-not-found, unused-ignore]

from .servers import LOAD_CORE, SERVER_CORE

DIMENSIONS = [
    *["code", "country", "region", "city", "isp", "network", "device", "os", "browser", "screen", "language"],
    *[
        "referrer",
        "source",
        "alias",
        "variant",
        "utmSource",
        "utmMedium",
        "utmCampaign",
        "utmTerm",
        "utmContent",
    ],
]
REPEATS = 3


def load(download: Path, file: Path) -> None:
    """The download has no hash of the address, so a second hash of the visitor stands in for it."""
    with duckdb.connect(file) as database:
        database.execute(f"""
            CREATE TABLE clicks AS SELECT
                time::TIMESTAMP AS time, bot, hash(visitor) AS visitor, hash(visitor, 1) AS address,
                duration::DOUBLE AS duration, bounced::BOOLEAN AS bounced, {", ".join(DIMENSIONS)}
            FROM read_csv('{download}', all_varchar = true)""")


def report(file: Path, first_day: str) -> tuple[int, float]:
    """Returns the clicks on phones, and the milliseconds of the quicker way to get the whole report."""
    source = f"FROM clicks WHERE time >= '{first_day}' AND device = 'mobile'"
    people = f"{source} AND bot IS NULL"
    counts = "count(*), approx_count_distinct(visitor)"
    common = [
        f"SELECT {counts}, approx_count_distinct(address), avg(duration), avg(bounced::INT) {people}",
        f"SELECT count(bot) {source}",
        f"SELECT time::DATE, {counts} {people} GROUP BY 1",
    ]
    one_by_one = [
        f"SELECT {name}, count(*) {people} GROUP BY 1 ORDER BY 2 DESC LIMIT 50" for name in DIMENSIONS
    ]
    names = ", ".join(DIMENSIONS)
    together = (
        f"SELECT {names}, count(*) AS n {people} GROUP BY GROUPING SETS ({names}) ORDER BY n DESC LIMIT 1000"
    )
    os.sched_setaffinity(0, {SERVER_CORE})
    with duckdb.connect(file, read_only=True, config={"threads": 1}) as database:
        clicks = int(database.execute(common[0]).fetchall()[0][0])
        ways = [common + one_by_one, [*common, together]]
        best = min(median(milliseconds(database, queries) for _ in range(REPEATS)) for queries in ways)
    os.sched_setaffinity(0, {LOAD_CORE})
    return clicks, best


def milliseconds(database: Any, queries: list[str]) -> float:  # noqa: ANN401
    started = time.monotonic()
    for query in queries:
        database.execute(query).fetchall()
    return (time.monotonic() - started) * 1e3

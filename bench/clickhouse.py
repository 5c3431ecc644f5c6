"""How fast statistics come from ClickHouse, with a hundred million made-up clicks."""

import os
import secrets
import time
from pathlib import Path
from urllib.request import urlopen

from . import data_sets, statistics
from .servers import hoplet

LINKS, FIRST_CLICKS, COPIES = 10_000, 1_000_000, 100

# Through Hoplet the rest would take an hour, so each click is repeated for other visitors within its hour.
MULTIPLY = f"""
    INSERT INTO clicks SELECT * EXCEPT number REPLACE (
        toDateTime64(toStartOfHour(time), 3, 'UTC') + toIntervalMillisecond(cityHash64(nonce, number) % 3600000) AS time,
        toUInt32(cityHash64(number, nonce)) AS nonce,
        cityHash64(visitor, number) AS visitor, cityHash64(ipHash, number) AS ipHash
    ) FROM (SELECT * FROM first_clicks WHERE toDate(time) = '{{day}}') AS day CROSS JOIN numbers({COPIES - 1}) AS copies
    SETTINGS prefer_column_name_to_alias = 1"""  # noqa: E501


def run(binary: Path, folder: Path, _seconds: int) -> None:
    released = data_sets.released_binary()
    data = data_sets.kept(folder, "clickhouse", lambda data: fill(released, data))
    database = (data / "database").read_text()
    with hoplet(released, data_sets.copy_into(folder, data), setting(database), is_pinned=False) as node:
        before = statistics.ask(node)

    started = time.monotonic()
    data_sets.run_command(binary, folder / "data", "migrate", setting(database))
    print(f"migration: {time.monotonic() - started:.0f} s")
    ask("OPTIMIZE TABLE hourly_visitors FINAL", database)
    with hoplet(binary, folder, setting(database), is_pinned=False) as node:
        statistics.show_beside(before, statistics.ask(node))

    size = f"round(total_bytes / {FIRST_CLICKS * COPIES}, 1)"
    tables = f"system.tables WHERE database = '{database}' AND total_bytes > 1e6"
    print("bytes for each click:", *ask(f"SELECT name, {size} FROM {tables}", database))
    if "KEPT_DATA" not in os.environ:
        ask(f"DROP DATABASE {database}", "default")


def fill(binary: Path, data: Path) -> None:
    database = f"bench_{secrets.token_hex(4)}"
    ask(f"CREATE DATABASE {database}", "default")
    data_sets.demo(binary, data, LINKS, FIRST_CLICKS, setting(database))
    ask("CREATE TABLE first_clicks ENGINE = Memory AS SELECT * FROM clicks", database)
    for day in ask("SELECT DISTINCT toDate(time) FROM first_clicks", database):
        ask(MULTIPLY.format(day=day), database)
    ask("DROP TABLE first_clicks", database)
    for table in ["series", "breakdowns"]:
        ask(f"OPTIMIZE TABLE {table} FINAL", database)
    (data / "database").write_text(database)


def setting(database: str) -> str:
    return f"--clickhouse-url={os.environ['CLICKHOUSE_URL'].rstrip('/')}/{database}"


def ask(query: str, database: str) -> list[str]:
    with urlopen(
        f"{os.environ['CLICKHOUSE_URL'].rstrip('/')}/?database={database}", query.encode()
    ) as answer:
        return str(answer.read().decode()).splitlines()

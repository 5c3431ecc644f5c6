"""How fast statistics come from ClickHouse, with a hundred million made-up clicks."""

import os
import secrets
import subprocess
from pathlib import Path
from urllib.request import urlopen

from . import statistics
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
    server, database = os.environ["CLICKHOUSE_URL"].rstrip("/"), f"bench_{secrets.token_hex(4)}"

    def ask(query: str, database: str = database) -> list[str]:
        with urlopen(f"{server}/?database={database}", query.encode()) as answer:
            return str(answer.read().decode()).splitlines()

    ask(f"CREATE DATABASE {database}", "default")
    setting = f"--clickhouse-url={server}/{database}"
    fill = ["demo", f"--links={LINKS}", f"--clicks={FIRST_CLICKS}", f"--days={statistics.DAYS}", setting]
    subprocess.run(
        [binary, *fill, f"--data-dir={folder}/data"], env={}, check=True, stdout=subprocess.DEVNULL
    )
    ask("CREATE TABLE first_clicks ENGINE = Memory AS SELECT * FROM clicks")
    for day in ask("SELECT DISTINCT toDate(time) FROM first_clicks"):
        ask(MULTIPLY.format(day=day))
    ask("DROP TABLE first_clicks")
    for table in ["series", "breakdowns"]:
        ask(f"OPTIMIZE TABLE {table} FINAL")

    size = f"round(total_bytes / {FIRST_CLICKS * COPIES}, 1)"
    sizes = ask(f"SELECT name, {size} FROM system.tables WHERE database = '{database}' AND total_bytes > 1e6")
    print(*ask("SELECT count() FROM clicks"), "clicks; bytes for each:", *sizes, flush=True)
    with hoplet(binary, folder, setting, is_pinned=False) as node:
        statistics.measure(node)
    ask(f"DROP DATABASE {database}", "default")

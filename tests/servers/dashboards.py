"""Runs the queries of the Grafana dashboards without Grafana, and looks up each metric that deploy/ names.

usage: dashboards.py BINARY CLICKHOUSE_URL
"""

import json
import re
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen

BINARY, CLICKHOUSE = sys.argv[1], sys.argv[2].rstrip("/")
DEPLOY = Path("deploy")


def queries(dashboard: str, field: str) -> list[str]:
    panels = json.loads((DEPLOY / f"grafana/dashboards/{dashboard}.json").read_text())["panels"]
    return [target[field] for panel in panels for target in panel["targets"]]


def check_clicks(folder: str) -> None:
    database = f"dashboards_{secrets.token_hex(4)}"
    urlopen(CLICKHOUSE, f"CREATE DATABASE {database}".encode())
    demo = ["demo", "--links=10", "--clicks=500", "--days=2", f"--clickhouse-url={CLICKHOUSE}/{database}"]
    subprocess.run([BINARY, *demo, f"--data-dir={folder}"], env={}, check=True)
    for query in queries("clicks", "rawSql"):
        query = query.replace("$__timeFilter(time)", "time > now() - INTERVAL 7 DAY")
        query = query.replace("$__timeInterval(time)", "toStartOfHour(time)")
        assert urlopen(f"{CLICKHOUSE}/?database={database}", query.encode()).read(), query
    urlopen(CLICKHOUSE, f"DROP DATABASE {database}".encode())


def check_operations(folder: str) -> None:
    expressions = [query.replace("$__rate_interval", "1m") for query in queries("operations", "expr")]
    rules = [{"record": f"panel{number}", "expr": query} for number, query in enumerate(expressions)]
    Path(folder, "rules.yml").write_text(json.dumps({"groups": [{"name": "panels", "rules": rules}]}))
    subprocess.run(["promtool", "check", "rules", f"{folder}/rules.yml"], check=True)

    source = "".join(file.read_text() for file in Path("crates").glob("*/src/**/*.rs"))
    for metric in re.findall(
        r"hoplet_\w+", " ".join(expressions) + (DEPLOY / "prometheus/alerts.yml").read_text()
    ):
        assert f'"{metric.removesuffix("_bucket")}"' in source, metric


with tempfile.TemporaryDirectory() as scratch:
    check_clicks(scratch)
    check_operations(scratch)

"""How many durable links a second, singly and in batches, beside the last release."""

import json
import time
from pathlib import Path
from statistics import median

from . import data_sets, traffic, wrk
from .servers import hoplet

LINKS = 100_000
ROUNDS = 3


def run(binary: Path, folder: Path, seconds: int) -> None:
    binaries = {"0.1.0": data_sets.released_binary(), "now": binary}
    rates: dict[str, list[tuple[float, float]]] = {name: [] for name in binaries}
    for number in range(ROUNDS):
        for name, program in binaries.items():
            rates[name].append(measure(program, folder / f"{name}-{number}", seconds))
    for index, way in enumerate(["in batches of 1,000", f"singly, {wrk.CONNECTIONS} connections"]):
        before, now = (median(rate[index] for rate in rates[name]) for name in binaries)
        print(f"{way}: 0.1.0 {before:,.0f} links/s, now {now:,.0f} links/s, ratio {now / before:.2f}")


def measure(binary: Path, folder: Path, seconds: int) -> tuple[float, float]:
    """Returns the links a second in batches, and then singly."""
    urls = traffic.destinations(LINKS)
    with hoplet(binary, folder) as server:
        started = time.monotonic()
        server.create(urls)
        in_batches = LINKS / (time.monotonic() - started)
        head = f"POST /api/links HTTP/1.1\r\nHost: s.example.com\r\nX-Api-Key: {server.key}\r\n"
        bodies = (json.dumps({"url": url}) for url in urls)
        requests = (f"{head}Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
        load = wrk.replay(server, wrk.prepare(folder / "creates", requests), seconds)
        return in_batches, load.requests / load.seconds

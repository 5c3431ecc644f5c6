"""How many durable links a second, singly and in batches."""

import json
import time
from pathlib import Path

from . import traffic, wrk
from .servers import hoplet

LINKS = 100_000


def run(binary: Path, folder: Path, seconds: int) -> None:
    urls = traffic.destinations(LINKS)
    with hoplet(binary, folder) as server:
        started = time.monotonic()
        server.create(urls)
        print(f"batches of 1,000, one at a time: {LINKS / (time.monotonic() - started):,.0f} links/s")

        head = f"POST /api/links HTTP/1.1\r\nHost: s.example.com\r\nX-Api-Key: {server.key}\r\n"
        bodies = (json.dumps({"url": url}) for url in urls)
        requests = (f"{head}Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
        load = wrk.replay(server, wrk.prepare(folder / "creates", requests), seconds)
        rate = load.requests / load.seconds
        print(
            f"singly, {wrk.CONNECTIONS} connections: {rate:,.0f} links/s, p99 {load.p99_milliseconds:.1f} ms"
        )

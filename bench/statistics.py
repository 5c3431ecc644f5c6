"""How fast statistics and pages come, with a million made-up links and ten million clicks."""

import json
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from . import pages
from .servers import Hoplet, hoplet, wait_until

LINKS, CLICKS, DAYS = 1_000_000, 10_000_000, 30
REPEATS = 5


def run(binary: Path, folder: Path, _seconds: int) -> None:
    data = folder / "data"
    fill = ["demo", f"--links={LINKS}", f"--clicks={CLICKS}", f"--days={DAYS}", f"--data-dir={data}"]
    subprocess.run([binary, *fill], env={}, check=True, stdout=subprocess.DEVNULL)
    print(f"disk: {(data / 'hoplet-clicks.db').stat().st_size / CLICKS:.0f} bytes per click")
    with hoplet(binary, folder) as server:
        measure(server)
        pages.measure(server)


def measure(server: Hoplet) -> None:
    ranked = json.loads(server.request("GET", "/api/links?sort=clicks&limit=1000"))["links"]
    month = "from=" + time.strftime("%F", time.gmtime(time.time() - (DAYS - 1) * 86_400))
    links = {rank: f"/api/links/{ranked[rank - 1]['code'].replace('/', '%2F')}" for rank in [1, 10, 30, 1000]}
    questions = {f"link of rank {rank}": f"{path}/stats?{month}" for rank, path in links.items()}
    questions["workspace"] = f"/api/stats?{month}"
    for name, path in questions.items():
        for zone in ["UTC", "America/New_York"]:
            show(server, f"{name}, {zone}", f"{path}&tz={zone}")
    show(server, "link of rank 1, filtered", f"{links[1]}/stats?{month}&device=mobile")
    print(
        f"a click is visible after {max(seconds_until_visible(server) for _ in range(REPEATS)):.1f} s at most"
    )
    print(f"memory: peak {server.megabytes('VmHWM'):.0f} MB")


def show(server: Hoplet, name: str, path: str) -> None:
    times = [server.milliseconds(path) for _ in range(1 + REPEATS)]
    clicks = json.loads(server.request("GET", path))["clicks"]
    print(
        f"{name:36} {clicks:10,} clicks: first {times[0]:4.0f} ms, then {median(times[1:]):4.0f} ms",
        flush=True,
    )


def seconds_until_visible(server: Hoplet) -> float:
    [code] = server.create(["https://example.com/"])
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", f"/{code}")
    connection.getresponse().close()
    started, path = time.monotonic(), f"/api/links/{code}/stats"
    wait_until("the visit shows", lambda: json.loads(server.request("GET", path))["bots"] == 1)
    return time.monotonic() - started

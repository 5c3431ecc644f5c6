"""How fast statistics and pages come with ten million made-up clicks, beside DuckDB and the last release."""

import json
import shutil
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.request import Request, urlopen

from . import data_sets, pages
from .servers import Hoplet, hoplet, wait_until

LINKS, FEW_CLICKS, MANY_CLICKS = 200_000, 2_000_000, 10_000_000
REPEATS = 5
MOST_TURNS, LONGEST_MILLISECONDS = 21, 3_000
FIRST_DAY = time.strftime("%F", time.gmtime(time.time() - (data_sets.DAYS - 1) * 86_400))
FILTERED_MONTH = f"/api/stats?from={FIRST_DAY}&device=mobile"


def run(binary: Path, folder: Path, _seconds: int) -> None:
    for clicks in [FEW_CLICKS, MANY_CLICKS]:
        data = filled(binary, folder, "now", clicks)
        print(f"{clicks:,} clicks: {bytes_per_click(data, clicks):.1f} bytes each")
        with hoplet(binary, data_sets.copy_into(folder, data)) as server:
            compare_with_duckdb(server, folder, clicks)

    released, earlier = data_sets.released_binary(), folder / "released"
    data = filled(released, folder, "released", MANY_CLICKS)
    print(f"0.1.0: {bytes_per_click(data, MANY_CLICKS):.1f} bytes each")
    with hoplet(released, data_sets.copy_into(earlier, data)) as before, hoplet(binary, folder) as server:
        data_sets.read_into_cache(folder)
        show_beside(*take_turns(before, server))
        figures = figures_of(before)
        delay = max(seconds_until_visible(server) for _ in range(REPEATS))
        print(f"a click is visible after {delay:.1f} s at most; peak {server.megabytes('VmHWM'):.0f} MB")
    started = time.monotonic()
    data_sets.run_command(binary, earlier / "data", "migrate")
    print(f"migration: {time.monotonic() - started:.0f} s")
    with hoplet(binary, earlier) as server:
        if figures_of(server) != figures:
            raise RuntimeError("the migration has changed a figure")


def filled(binary: Path, folder: Path, name: str, clicks: int) -> Path:
    return data_sets.kept(
        folder, f"{name}-{clicks}", lambda data: data_sets.demo(binary, data, LINKS, clicks)
    )


def bytes_per_click(data: Path, clicks: int) -> float:
    return (data / "hoplet-clicks.db").stat().st_size / clicks


def compare_with_duckdb(server: Hoplet, folder: Path, clicks: int) -> None:
    # No other part needs DuckDB to be installed.
    from . import duck  # noqa: PLC0415

    download, file = folder / "clicks.csv", folder / f"{clicks}.duckdb"
    request = Request(
        f"http://127.0.0.1:{server.port}/api/clicks?format=csv", headers={"X-Api-Key": server.key}
    )
    started = time.monotonic()
    with urlopen(request) as answer, download.open("wb") as output:
        shutil.copyfileobj(answer, output)
    print(f"download: {time.monotonic() - started:.0f} s")
    duck.load(download, file)
    download.unlink()
    counted, theirs = duck.report(file, FIRST_DAY)
    if json.loads(server.request("GET", FILTERED_MONTH))["clicks"] != counted:
        raise RuntimeError("DuckDB counts other clicks")
    ours = median(server.milliseconds(FILTERED_MONTH) for _ in range(REPEATS))
    print(
        f"filtered month: Hoplet {ours:.0f} ms, DuckDB {theirs:.0f} ms, ratio {ours / theirs:.2f}", flush=True
    )


def questions(server: Hoplet) -> dict[str, str]:
    ranked = json.loads(server.request("GET", "/api/links?sort=clicks&limit=1000"))["links"]
    links = {
        rank: f"/api/links/{ranked[rank - 1]['code'].replace('/', '%2F')}" for rank in [1, 2, 10, 30, 1000]
    }
    subjects = {f"link of rank {rank}": path for rank, path in links.items()} | {"workspace": "/api"}
    paths = {
        f"API, {name}, {zone}": f"{path}/stats?from={FIRST_DAY}&tz={zone}"
        for name, path in subjects.items()
        for zone in ["UTC", "America/New_York"]
    }
    return paths | {"API, link of rank 1, filtered": f"{links[1]}/stats?from={FIRST_DAY}&device=mobile"}


def ask(server: Hoplet) -> dict[str, float]:
    """Returns the median milliseconds of each question."""
    paths = questions(server)
    return {name: median(server.milliseconds(path) for _ in range(REPEATS)) for name, path in paths.items()}


def take_turns(released: Hoplet, server: Hoplet) -> tuple[dict[str, float], dict[str, float]]:
    """Returns each one's median milliseconds. They take turns, as the machine's speed drifts."""
    theirs, ours = requests(released), requests(server)
    before, now = {}, {}
    for name, request in ours.items():
        times: list[tuple[float, float]] = []
        while len(times) < MOST_TURNS and sum(map(sum, times)) < LONGEST_MILLISECONDS:
            times.append((theirs[name](), request()))
        before[name], now[name] = (median(side) for side in zip(*times, strict=True))
    return before, now


def requests(server: Hoplet) -> dict[str, Callable[[], float]]:
    of_api = {name: partial(server.milliseconds, path) for name, path in questions(server).items()}
    return {**of_api, **pages.requests(server)}


def figures_of(server: Hoplet) -> list[object]:
    answers = [json.loads(server.request("GET", path)) for path in questions(server).values()]
    names = [
        "clicks",
        "visitors",
        "ips",
        "bots",
        "measured",
        "averageDuration",
        "bounceRate",
        "series",
    ]
    totals: list[object] = [answer.get(name) for answer in answers for name in names]
    totals += [(top["code"], top["clicks"]) for answer in answers for top in answer.get("topLinks", [])]
    return totals + [
        answer["breakdowns"][name] for answer in answers for name in ["country", "screen", "network"]
    ]


def show_beside(released: dict[str, float], now: dict[str, float]) -> None:
    print(f"{'':58} {'0.1.0':>9} {'now':>9}")
    for name, before in released.items():
        print(f"{name:58} {before:6.1f} ms {now[name]:6.1f} ms {now[name] / before:5.2f}", flush=True)


def seconds_until_visible(server: Hoplet) -> float:
    [code] = server.create(["https://example.com/"])
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", f"/{code}")
    connection.getresponse().close()
    started, path = time.monotonic(), f"/api/links/{code}/stats"
    wait_until("the visit shows", lambda: json.loads(server.request("GET", path))["bots"] == 1)
    return time.monotonic() - started

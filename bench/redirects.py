"""The cost of a redirect, with its click stored and rolled up, against nginx's static map."""

import time
from collections.abc import Callable
from pathlib import Path

from . import traffic, wrk
from .servers import REDIRECTED, Hoplet, Server, hoplet, nginx, wait_until

LINKS = 100_000
PREPARED_VISITS = 500_000
ROUNDS = 5
# Hoplet leaves fewer clicks than this for the roll-up at the end of their quarter hour.
UNROLLED_CLICKS = 2_000


def run(binary: Path, folder: Path, seconds: int) -> None:
    urls = traffic.destinations(LINKS)
    with hoplet(binary, folder) as filling:
        codes = filling.create(urls)
    visits = wrk.prepare(folder / "visits", traffic.visits(codes, PREPARED_VISITS))

    with hoplet(binary, folder) as ours, nginx(folder, dict(zip(codes, urls, strict=True))) as theirs:
        idle_megabytes = ours.megabytes()
        servers: dict[str, Server] = {"nginx": theirs, "Hoplet": ours}
        compare("cold cache", servers, visits, seconds, rounds=1)
        compare("warm cache", servers, visits, seconds, rounds=ROUNDS)
        stored = ours.ask_click_store("SELECT SUM(clicks + bots) FROM click_totals")
        print(f"redirects {ours.metric(REDIRECTED):,.0f}, clicks stored {stored:,}")
        print(f"memory: idle {idle_megabytes:.0f} MB, peak {ours.megabytes('VmHWM'):.0f} MB")


def compare(title: str, servers: dict[str, Server], visits: Path, seconds: int, rounds: int) -> None:
    """CPU is counted from before the first round until all that the redirects caused is done."""
    before = {name: server.cpu_seconds() for name, server in servers.items()}
    loads: dict[str, list[wrk.Load]] = {name: [] for name in servers}
    for _ in range(rounds):
        for name, server in servers.items():
            loads[name].append(wrk.replay(server, visits, seconds))
            settle(server, is_rolled_up)

    microseconds = {}
    for name, server in servers.items():
        settle(server, is_copied_to_links)
        settle(server, is_merged)
        requests = sum(load.requests for load in loads[name])
        microseconds[name] = (server.cpu_seconds() - before[name]) * 1e6 / requests
        rate = requests / sum(load.seconds for load in loads[name])
        p99 = " ".join(f"{load.p99_milliseconds:.1f}" for load in loads[name])
        print(f"{title}, {name:6}: {microseconds[name]:5.1f} µs CPU, {rate:7,.0f} requests/s, p99 {p99} ms")
    print(f"{title}, ratio : {microseconds['Hoplet'] / microseconds['nginx']:.2f}", flush=True)


def settle(server: Server, is_done: Callable[[Hoplet], bool]) -> None:
    if isinstance(server, Hoplet):
        wait_until(is_done.__name__, lambda: is_done(server), pause=1)


def is_rolled_up(server: Hoplet) -> bool:
    return server.has_stored_every_click() and bool(
        server.ask_click_store("SELECT TOTAL(clicks) FROM click_batches") < UNROLLED_CLICKS
    )


def is_copied_to_links(server: Hoplet) -> bool:
    waiting = "SELECT 1 FROM click_tallies UNION ALL SELECT 1 FROM click_totals WHERE uncopied = 1"
    return not server.ask_click_store(f"SELECT EXISTS ({waiting})")


def is_merged(server: Hoplet) -> bool:
    return not server.ask_click_store(
        f"SELECT EXISTS (SELECT 1 FROM click_merges WHERE due <= {time.time() // 900})"
    )

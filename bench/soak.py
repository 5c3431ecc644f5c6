"""Whether memory stays flat, with a million links under as much load as one core takes."""

from pathlib import Path
from random import Random

from . import data_sets, imports, traffic, wrk
from .scale import ON_THE_DEFAULT_DOMAIN
from .servers import REDIRECTED, hoplet, wait_until

LINKS = 1_000_000
ROUNDS = 10


def run(binary: Path, folder: Path, seconds: int) -> None:
    data = data_sets.kept(
        folder, "million-links", lambda data: imports.fill(binary, data, range(LINKS), ON_THE_DEFAULT_DOMAIN)
    )
    data_sets.copy_into(folder, data)
    codes = [traffic.imported_code(row) for row in range(LINKS)]
    with hoplet(binary, folder) as server:
        print(f"idle: {server.megabytes():.0f} MB, of which files {server.megabytes('RssFile'):.0f} MB")
        for number in range(ROUNDS):
            # Drawn anew, so that the cache fills up and has to make room.
            visits = wrk.prepare(
                folder / "visits", traffic.visits_to(traffic.zipf(Random(number), codes, LINKS))
            )
            load = wrk.replay(server, visits, 12 * seconds)
            memory = f"{server.megabytes():.0f} MB, peak {server.megabytes('VmHWM'):.0f} MB"
            print(f"{load.requests / load.seconds:7,.0f} requests/s: {memory}", flush=True)
        wait_until("every click is stored", server.has_stored_every_click, pause=1)
        print(f"redirects {server.metric(REDIRECTED):,.0f}, all stored")

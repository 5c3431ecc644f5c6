"""How long redirects take when they arrive at a fixed rate, beside nginx's static map."""

from pathlib import Path
from random import Random

from . import oha, traffic, wrk
from .servers import hoplet, nginx, wait_until

LINKS = 100_000
RATE = 20_000


def run(binary: Path, folder: Path, seconds: int) -> None:
    urls = traffic.destinations(LINKS)
    with hoplet(binary, folder) as ours:
        codes = ours.create(urls)
        wrk.replay(ours, wrk.prepare(folder / "visits", traffic.visits_to(codes)), seconds)
        wait_until("every click is stored", ours.has_stored_every_click, pause=1)
        with nginx(folder, dict(zip(codes, urls, strict=True))) as theirs:
            for name, server in {"nginx": theirs, "Hoplet": ours}.items():
                drawn = oha.prepare(folder / "urls", server, traffic.zipf(Random(3), codes, 5 * LINKS))
                oha.show(name, oha.start(*oha.at_rate(RATE, 6 * seconds), *drawn))
        wait_until("every click is stored", ours.has_stored_every_click, pause=1)

"""The cost of a redirect that misses the cache, with codes drawn evenly from ten million links."""

from pathlib import Path
from random import Random

from . import data_sets, imports, redirects, traffic, wrk
from .scale import LARGE, LARGE_DATA_SET, fill_large
from .servers import Server, hoplet, nginx

DRAWS = 1_000_000


def run(binary: Path, folder: Path, seconds: int) -> None:
    data = data_sets.kept(folder, LARGE_DATA_SET, lambda data: fill_large(binary, data))
    drawn = [traffic.imported_code(row) for row in Random(5).choices(range(LARGE), k=DRAWS)]
    visits = wrk.prepare(folder / "visits", traffic.visits_to(drawn))
    urls = traffic.destinations(imports.SIZES[0])
    links = {code: urls[row % len(urls)] for row, code in enumerate(drawn)}
    with hoplet(binary, data_sets.copy_into(folder, data)) as ours, nginx(folder, links) as theirs:
        # Some virtual machines drop cached pages within seconds, and nginx takes long to start.
        data_sets.read_into_cache(folder)
        servers: dict[str, Server] = {"Hoplet": ours, "nginx": theirs}
        redirects.compare("uniform draws", servers, visits, 4 * seconds, rounds=1)

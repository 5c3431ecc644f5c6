"""How fast the dashboard's pages come."""

import gzip
import json
import re
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from urllib.parse import quote, urlencode, urlsplit

from .servers import Hoplet


def requests(server: Hoplet) -> dict[str, Callable[[], float]]:
    """Each function asks for a page, and returns the milliseconds that it took."""
    session = sign_up(server)
    ranked = json.loads(server.request("GET", "/api/links?sort=clicks&limit=1000"))["links"]
    code = {rank: quote(ranked[rank - 1]["code"]) for rank in [1, 2, 10, 30, 1000]}
    pages = {
        "list": "links",
        "list, most clicked": "links?sort=clicks",
        "list of a tag": "links?tag=events",
        "search, rare word": f"links?q={code[1000]}",
        "search, common word": "links?q=webinar",
        "search, one letter": "links?q=s",
        "search, no match": "links?q=absent",
        "search, common words that never meet": "links?q=webinar+pricing",
        **{f"statistics, rank {rank}": f"stats?code={name}" for rank, name in code.items()},
        "statistics, workspace": "stats",
        "statistics, workspace, 7 days": "stats?range=7d",
        "statistics, rank 1, filtered": f"stats?code={code[1]}&device=mobile",
        "statistics, workspace, today, filtered": "stats?range=today&device=mobile",
        "statistics, tag": "stats?tag=events",
        "editor": f"links/edit?code={code[1]}",
    }
    return {
        f"{name}, {zone}": partial(milliseconds, server, f"/app/1/{page}", f"{session}; hoplet_zone={zone}")
        for name, page in pages.items()
        for zone in (["UTC", "America/New_York"] if page.startswith("stats") else ["UTC"])
    }


def sign_up(server: Hoplet) -> str:
    """Returns the first administrator's cookie."""
    link = urlsplit((server.data / "set-up-link").read_text().strip())
    form = urlencode({"email": "ada@example.com", "password": "a long password"})
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST", f"{link.path}?{link.query}", form)
        return connection.getresponse().headers["Set-Cookie"].partition(";")[0]


def milliseconds(server: Hoplet, path: str, cookie: str) -> float:
    started = time.monotonic()
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", path, headers={"Cookie": cookie, "Accept-Encoding": "gzip"})
        response = connection.getresponse()
        body = response.read()
    seconds = time.monotonic() - started
    if response.status != 200:
        raise RuntimeError(f"GET {path}: {response.status}")
    # The list leaves them out rather than wait.
    if re.search(rb'<path d=""\s*/>\s*</svg>\s*<span class="total"', gzip.decompress(body)):
        raise RuntimeError(f"{path} came without its sparklines")
    return seconds * 1e3

"""Records what a release offers and stores, to hold later ones to: record_release.py BINARY."""

import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from running import Server, serving, wait_until

BINARY, URL, PASSWORD = sys.argv[1], "https://example.com/page?a=1#top", "correct horse battery"
PUBLIC_URL = "--public-url=https://s.example.com"
LINKS = [
    {"alias": "Größe", "title": 'Tea, "hot"', "tags": ["Menu"], "aliases": ["size"], "redirectStatus": 301},
    {"alias": "guarded", "password": PASSWORD, "maxClicks": 5, "expiresAt": "2999-01-01T00:00:00Z"},
    {"alias": "private", "visibility": "private", "allowedUsers": ["ada@example.com"]},
    {"alias": "docs", "forwardPath": True, "utm": {"source": "print"}, "domain": "go.example.com"},
    {"alias": "ruled", "rules": [{"when": {"os": ["Linux"]}, "url": "https://example.com/linux"}]},
    {"alias": "split", "variants": [{"url": f"https://example.com/{name}", "weight": 50} for name in "ab"]},
    *({"alias": alias} for alias in ["edited", "deleted", "blocked"]),
    *({"codeStyle": style} for style in ["short", "secret", "readable"]),
]
LISTS = "links links?q=größe links?q=example+page links?tag=menu links?deleted=true"
LISTS += " links/edited/history tags webhooks members audit admin/users admin/blocks admin/domains"
LISTS += " links?domain=go.example.com stats stats?device=mobile clicks?limit=20"


def run(*arguments: str) -> str:
    return subprocess.check_output([BINARY, *arguments], env={}, text=True)


def help_of(*command: str) -> str:
    text = run(*command, "--help")
    listed = text.partition("Commands:\n")[2].partition("\n\n")[0]
    below = [name for name in re.findall(r"^  (\S+)", listed, re.MULTILINE) if name != "help"]
    own = text.partition("Settings:\n")[0] if command else text
    return f"$ {' '.join(['hoplet', *command])}\n{own}" + "".join(help_of(*command, name) for name in below)


def fill(server: Server) -> list[str]:
    """Returns the paths of the links."""
    user = server.api("POST", "/api/admin/users", {"email": "ada@example.com"})
    reset = server.api("POST", f"/api/admin/users/{user['id']}/reset")
    server.api("POST", "/api/password-resets", {"token": reset["token"], "password": PASSWORD})
    server.api("POST", "/api/admin/domains", {"domain": "go.example.com"})
    server.api("POST", "/api/webhooks", {"url": "https://example.com/hook", "events": ["link.deleted"]})
    codes = [server.api("POST", "/api/links", {"url": URL, **link})["code"] for link in LINKS]
    server.api("PATCH", "/api/links/edited", {"url": "https://example.com/new"})
    server.api("DELETE", "/api/links/deleted")
    server.api("POST", "/api/admin/blocks", {"kind": "link", "target": "blocked"})
    return [f"/{quote(code)}" for code in [*codes, "size", "GRÖSSE"]]


def record(folder: Path, data: Path) -> None:
    run("demo", "--links=4", "--clicks=120", "--days=3", f"--data-dir={data}")
    # Without a worker, no webhook is sent, and the last clicks stay in their batch.
    with serving([BINARY, PUBLIC_URL, "--role=api,redirect", "--trusted-proxies=127.0.0.1"], data) as server:
        visits = {path: server.visit(path) for path in fill(server)}
        wait_until(lambda: server.api("GET", f"/api/links/{quote('Größe')}")["clicks"] == 3)
        paths = [f"/api/{quote(path, safe='/?=+')}" for path in LISTS.split()]
        answers = {path: server.api("GET", path) for path in paths}
        now = datetime.now(UTC).isoformat()
        recording = {"time": now, "key": server.key, "visits": visits, "answers": answers}
        (folder / "answers.json").write_text(json.dumps(recording, ensure_ascii=False) + "\n")
        (folder / "openapi.json").write_text(json.dumps(server.api("GET", "/api/openapi.json")) + "\n")
    for name in ["hoplet", "hoplet-clicks"]:
        with closing(sqlite3.connect(data / f"{name}.db")) as database:
            (folder / f"{name}.sql").write_text("\n".join(database.iterdump()) + "\n")
    (folder / "help.txt").write_text(help_of())


release = Path("crates/hoplet/tests/it/released", run("--version").split()[1])
release.mkdir(parents=True)
with tempfile.TemporaryDirectory() as scratch:
    record(release, Path(scratch))

"""Has an installed Hoplet do its main job, away from the source: installed.py DATA_FOLDER COMMAND..."""

import os
import sys
from pathlib import Path

from running import serving, wait_until

URL = "https://example.com/installed"

os.chdir("/")
with serving(sys.argv[2:], Path(sys.argv[1])) as server:
    code = server.api("POST", "/api/links", {"url": URL})["code"]
    assert server.visit(f"/{code}") == (302, URL)
    wait_until(lambda: server.api("GET", f"/api/links/{code}/stats")["clicks"] == 1)
    assert server.api("GET", "/api/stats")["breakdowns"]["browser"][0]["value"] == "Firefox"
    assert [server.visit(path)[0] for path in ["/", "/app/style.css", "/api/openapi.json"]] == [200] * 3
print(f"{sys.argv[2]}: passed")

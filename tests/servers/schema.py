"""Has Schemathesis try the API against its OpenAPI document: schema.py BINARY [EXAMPLES [SEED]]."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from running import serving

SCHEMATHESIS = [
    str(Path(sys.executable).with_name("st")),
    f"--config-file={Path(__file__).resolve().with_name('schemathesis.toml')}",
]


def main(binary: str, examples: str = "10", seed: str = "1") -> None:
    # Without the role of a worker, no webhook is sent to the addresses that it makes up.
    command = [
        str(Path(binary).resolve()),
        "--role=api,redirect",
        "--rate-limits=off",
        "--password-attempts=0",
    ]
    with tempfile.TemporaryDirectory() as folder, serving(command, Path(folder)) as server:
        server.api("POST", "/api/links", {"url": "https://example.com/", "alias": "known", "tags": ["a"]})
        server.visit("/known")
        server.api("POST", "/api/admin/users", {"email": "spare@example.com"})
        users = server.api("GET", "/api/admin/users")["users"]
        spare = {
            "SPARE_USER": next(user["id"] for user in users if user["email"] == "spare@example.com"),
            "SPARE_KEY": server.api("POST", "/api/keys", {"name": "spare"})["id"],
        }
        run = ["run", f"{server.base}/api/openapi.json", f"--header=Authorization: Bearer {server.key}"]
        options = [f"--max-examples={examples}", f"--seed={seed}", "--no-color"]
        subprocess.run([*SCHEMATHESIS, *run, *options], cwd=folder, env=os.environ | spare, check=True)
        # A caller who was locked out on the way has tested only refusals since.
        server.api("GET", "/api/admin/users")


main(*sys.argv[1:])

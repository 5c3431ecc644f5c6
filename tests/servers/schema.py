"""Has Schemathesis try the API against its OpenAPI document: schema.py BINARY [EXAMPLES [SEED]]."""

import subprocess
import sys
import tempfile
from pathlib import Path

from running import serving

SCHEMATHESIS = [
    str(Path(sys.executable).with_name("st")),
    f"--config-file={Path(__file__).resolve().with_name('schemathesis.toml')}",
]
# These can lock the caller out, so they get a server of their own.
ABOUT_ACCESS = "^/api/(admin/(users|blocks)|keys|members|workspace)"


def main(binary: str, examples: str = "10", seed: str = "1") -> None:
    # Without the role of a worker, no webhook is sent to the addresses that it makes up.
    command = [
        str(Path(binary).resolve()),
        "--role=api,redirect",
        "--rate-limits=off",
        "--password-attempts=0",
    ]
    for scope in ["--exclude-path-regex", "--include-path-regex"]:
        with tempfile.TemporaryDirectory() as folder, serving(command, Path(folder)) as server:
            server.api("POST", "/api/links", {"url": "https://example.com/", "alias": "known", "tags": ["a"]})
            server.visit("/known")
            options = [
                f"--max-examples={examples}",
                f"--seed={seed}",
                f"{scope}={ABOUT_ACCESS}",
                "--no-color",
            ]
            run = ["run", f"{server.base}/api/openapi.json", f"--header=Authorization: Bearer {server.key}"]
            subprocess.run([*SCHEMATHESIS, *run, *options], cwd=folder, check=True)


main(*sys.argv[1:])

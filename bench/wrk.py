"""Replaying prepared requests with wrk."""

import json
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .servers import Server

CONNECTIONS = 64


@dataclass
class Load:
    requests: int
    seconds: float
    p99_milliseconds: float
    errors: int


def prepare(file: Path, requests: Iterable[str]) -> Path:
    with file.open("w", newline="") as output:
        output.writelines(request + "\0" for request in requests)
    return file


def replay(server: Server, requests: Path, seconds: int) -> Load:
    script = Path(__file__).with_name("replay.lua")
    command = [
        "wrk",
        "--threads=1",
        f"--connections={CONNECTIONS}",
        f"--duration={seconds}s",
        f"--script={script}",
    ]
    output = subprocess.check_output(
        [*command, f"http://127.0.0.1:{server.port}", "--", str(requests)], text=True
    )
    load = Load(**json.loads(output.splitlines()[-1]))
    if load.errors:
        raise RuntimeError(f"requests failed:\n{output}")
    return load

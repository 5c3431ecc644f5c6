"""Requests at a fixed rate, with oha."""

import json
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from random import Random

from . import traffic
from .servers import Server


def prepare(file: Path, server: Server, codes: Iterable[str]) -> list[str]:
    """Returns the arguments with which oha draws from these codes."""
    file.write_text("\n".join(f"http://127.0.0.1:{server.port}/{code}" for code in codes))
    return ["--urls-from-file", str(file)]


def at_rate(per_second: int, seconds: int) -> list[str]:
    """A request's time counts from when it was due, not from when it could be sent."""
    return ["-q", str(per_second), "-z", f"{seconds}s", "--latency-correction", "-w"]


def start(*arguments: str) -> subprocess.Popen[bytes]:
    browser = ["-H", f"User-Agent: {traffic.user_agent(Random(1))}", "-H", "X-Forwarded-For: 81.2.69.142"]
    command = ["oha", "--no-tui", "--output-format", "json", "-c", "64", "-r", "0", *browser, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "TOKIO_WORKER_THREADS": "1"})


def show(name: str, load: subprocess.Popen[bytes]) -> None:
    result = json.loads(load.communicate()[0])
    if result["errorDistribution"] or not set(result["statusCodeDistribution"]) <= {"201", "302"}:
        raise RuntimeError(
            f"requests failed: {result['errorDistribution']} {result['statusCodeDistribution']}"
        )
    p50, p99 = (result["latencyPercentiles"][share] * 1e3 for share in ["p50", "p99"])
    print(
        f"{name}: {result['summary']['requestsPerSec']:,.0f}/s, p50 {p50:.1f} ms, p99 {p99:.1f} ms",
        flush=True,
    )

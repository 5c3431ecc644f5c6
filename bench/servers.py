"""Hoplet and nginx, pinned to the same core."""

import json
import os
import socket
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

SERVER_CORE, LOAD_CORE, *_ = sorted(os.sched_getaffinity(0))
PIN = ["taskset", "--cpu-list", str(SERVER_CORE)]
UNPIN = ["taskset", "--cpu-list", f"{SERVER_CORE},{LOAD_CORE}"]
BATCH_LINKS = 1_000
REDIRECTED = 'hoplet_visits_total{outcome="redirected"}'


@dataclass
class Server:
    pid: int
    port: int

    def cpu_seconds(self) -> float:
        """User and system time of all threads."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field: str = "VmRSS") -> float:
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


@dataclass
class Hoplet(Server):
    data: Path
    key: str

    def request(self, method: str, path: str, body: object = None) -> bytes:
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            payload = None if body is None else json.dumps(body)
            connection.request(method, path, payload, {"X-Api-Key": self.key})
            response = connection.getresponse()
            answer = response.read()
        if response.status != 200:
            raise RuntimeError(f"{method} {path}: {response.status} {answer!r}")
        return answer

    def milliseconds(self, path: str) -> float:
        started = time.monotonic()
        self.request("GET", path)
        return (time.monotonic() - started) * 1e3

    def create(self, urls: list[str]) -> list[str]:
        """Returns the codes."""
        codes: list[str] = []
        for start in range(0, len(urls), BATCH_LINKS):
            batch = {"links": [{"url": url} for url in urls[start : start + BATCH_LINKS]]}
            results = json.loads(self.request("POST", "/api/batch/links", batch))["results"]
            codes += [result["link"]["code"] for result in results]
        return codes

    def metric(self, series: str) -> float:
        lines = self.request("GET", "/metrics").decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(series))

    def has_stored_every_click(self) -> bool:
        if dropped := self.metric("hoplet_clicks_dropped_total"):
            raise RuntimeError(f"{dropped:,.0f} clicks were dropped")
        return self.metric("hoplet_clicks_stored_total") == self.metric(REDIRECTED)

    def ask_click_store(self, query: str) -> Any:  # noqa: ANN401
        with closing(sqlite3.connect(f"file:{self.data}/hoplet-clicks.db?mode=ro", uri=True)) as database:
            return database.execute(query).fetchone()[0]


def wait_until(what: str, is_true: Callable[[], bool], pause: float = 0.05) -> None:
    deadline = time.monotonic() + 180
    while not is_true():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {what}")
        time.sleep(pause)


@contextmanager
def hoplet(binary: Path, folder: Path, *settings: str, is_pinned: bool = True) -> Iterator[Hoplet]:
    """On SQLite, unless the settings say otherwise."""
    port, data = free_port(), folder / "data"
    command = [str(binary), "--listen", f"127.0.0.1:{port}", "--data-dir", str(data), "--log-level", "warn"]
    # So that each visitor's own address is looked up and hashed.
    command += ["--trusted-proxies", "127.0.0.1"]
    # The limits are on, and too high to be met.
    command += ["--api-requests-per-minute", "6000000"]
    with running([*(PIN if is_pinned else []), *command, *settings], port) as pid:
        wait_until("there is a key", (data / "admin-key").exists)
        yield Hoplet(pid, port, data, (data / "admin-key").read_text().strip())


@contextmanager
def nginx(folder: Path, links: dict[str, str]) -> Iterator[Server]:
    """One process that answers from a static map and logs nothing."""
    port = free_port()
    # A map ignores case, and refuses two codes that differ in nothing else.
    folded = {code.lower(): url for code, url in links.items()}
    entries = "\n".join(f'/{code} "{url}";' for code, url in folded.items())
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; error_log stderr;
        events {{ worker_connections 1024; }}
        http {{
            access_log off; keepalive_requests 1000000000;
            {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            map_hash_max_size 1048576; map_hash_bucket_size 128;
            map $uri $destination {{ {entries} }}
            server {{ listen 127.0.0.1:{port}; return 302 $destination; }}
        }}""")
    with running([*PIN, "nginx", "-p", str(folder), "-c", "nginx.conf"], port) as pid:
        yield Server(pid, port)


@contextmanager
def running(command: list[str], port: int) -> Iterator[int]:
    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    environment = {"PATH": os.environ["PATH"]}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until("the server listens", listens)
            yield process.pid
        finally:
            process.terminate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])

"""A Hoplet on loopback, for the scripts beside this file."""

import json
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


@dataclass
class Server:
    address: str
    key: str

    @property
    def base(self) -> str:
        return f"http://{self.address}"

    def api(self, method: str, path: str, body: object = None) -> Any:  # noqa: ANN401
        with closing(HTTPConnection(self.address)) as connection:
            connection.request(method, path, body and json.dumps(body), {"X-Api-Key": self.key})
            response = connection.getresponse()
            answer = response.read()
        assert response.status < 300, f"{method} {path}: {answer!r}"
        return json.loads(answer or "null")

    def visit(self, path: str) -> tuple[int, str | None]:
        """The status and the destination."""
        with closing(HTTPConnection(self.address)) as connection:
            connection.request("GET", path, headers={"User-Agent": BROWSER})
            response = connection.getresponse()
        return response.status, response.headers["Location"]


def wait_until(is_true: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not is_true():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


@contextmanager
def serving(command: list[str], data: Path) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
    command = [*command, f"--listen={address}", f"--data-dir={data}", "--log-level=warn"]
    key_file, environment = data / "admin-key", {"PATH": "/usr/bin:/usr/sbin"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: key_file.exists() and key_file.read_text())
            yield Server(address, key_file.read_text().strip())
        finally:
            server.terminate()

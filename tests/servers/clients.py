"""Runs other shorteners' real clients against Hoplet: clients.py BINARY [FOLDER OF CONFORMANCE CHECKS]."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import requests
from pyshorteners import Shortener
from pyshorteners.exceptions import BadAPIResponseException, ExpandingErrorException

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def wait_until(is_true: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not is_true():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


def check_bitly(base: str, key: str) -> None:
    bitly, url = Shortener(api_key=key, api_url=f"{base}/v4").bitly, "https://example.com/bitly?a=1"
    short_url = bitly.short(url)
    assert (bitly.short(url), bitly.expand(short_url)) == (short_url, url)
    visit = requests.get(short_url, headers={"User-Agent": BROWSER}, allow_redirects=False, timeout=5)
    assert visit.headers["Location"] == url
    wait_until(lambda: bitly.total_clicks(short_url) == 1)
    try:
        bitly.expand(f"{short_url}-unknown")
    except (BadAPIResponseException, ExpandingErrorException):
        print("pyshorteners: passed")
    else:
        raise AssertionError("an unknown link was expanded")


def run_checks(folder: Path, base: str, key: str) -> None:
    environment = {**os.environ, "BASE_URL": base, "API_KEY": key}
    # From standard input, it finds the packages of this project.
    with (folder / "shlink_sdk.mjs").open() as script:
        subprocess.run(["node", "--input-type=module"], stdin=script, env=environment, check=True)
    subprocess.run([sys.executable, "-B", folder / "yourls_client.py"], env=environment, check=True)


def main(binary: str, checks: str = "") -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as folder:
        key_file, base = Path(folder) / "admin-key", f"http://{address}"
        command = [binary, "--listen", address, "--data-dir", folder, "--log-level", "warn"]
        with subprocess.Popen(command, env={}, stdout=subprocess.DEVNULL) as server:
            try:
                wait_until(lambda: key_file.exists() and key_file.read_text())
                key = key_file.read_text().strip()
                check_bitly(base, key)
                if checks:
                    run_checks(Path(checks), base, key)
            finally:
                server.terminate()


main(*sys.argv[1:])

"""How an import's time and memory grow with its file."""

import os
import subprocess
import time
from pathlib import Path

from . import traffic
from .servers import UNPIN

SIZES = [100_000, 1_000_000]


def run(binary: Path, folder: Path, _seconds: int) -> None:
    smaller, larger = (fill(binary, folder / str(rows), range(rows)) for rows in SIZES)
    print(f"ten times the rows take {larger / smaller:.1f} times as long")


def fill(binary: Path, data: Path, rows: range, *options: str) -> float:
    """Imports a made-up Bitly file, and returns the seconds that it took."""
    urls, file = traffic.destinations(SIZES[0]), data.with_suffix(".csv")
    with file.open("w") as csv:
        csv.write("Link,Custom Link,Date created,Title,Destination URL,Engagements,Status\n")
        for row in rows:
            code, url = traffic.imported_code(row), urls[row % len(urls)]
            csv.write(f'bit.ly/{code},,2025-03-14 09:30:00,Page {row},"{url}",{row % 90},Active\n')
    started = time.monotonic()
    command = [*UNPIN, str(binary), "import", str(file), f"--data-dir={data}", *options]
    with subprocess.Popen(command, env={"PATH": os.environ["PATH"]}, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError("the import failed")
    seconds = time.monotonic() - started
    print(f"{len(rows):9,} links: {seconds:5.1f} s, peak {usage.ru_maxrss * 1024 / 1e6:.0f} MB", flush=True)
    file.unlink()
    return seconds

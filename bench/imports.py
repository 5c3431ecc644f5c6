"""How an import's time and memory grow with its file."""

import os
import subprocess
import time
from pathlib import Path

from . import traffic

SIZES = [100_000, 1_000_000]


def run(binary: Path, folder: Path, _seconds: int) -> None:
    urls, seconds = traffic.destinations(SIZES[0]), []
    for rows in SIZES:
        file = folder / "links.csv"
        with file.open("w") as csv:
            csv.write("Link,Custom Link,Date created,Title,Destination URL,Engagements,Status\n")
            for row in range(rows):
                # Scrambled, as codes are.
                code = f"{row * 2_654_435_761 % 2**32:08x}"
                url = urls[row % len(urls)]
                csv.write(f'bit.ly/{code},,2025-03-14 09:30:00,Page {row},"{url}",{row % 90},Active\n')
        started = time.monotonic()
        command = [str(binary), "import", str(file), f"--data-dir={folder / str(rows)}"]
        with subprocess.Popen(command, env={}, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError("the import failed")
        seconds.append(time.monotonic() - started)
        print(
            f"{rows:9,} links: {seconds[-1]:5.1f} s, peak {usage.ru_maxrss * 1024 / 1e6:.0f} MB", flush=True
        )
    print(f"ten times the rows take {seconds[1] / seconds[0]:.1f} times as long")

"""Redirects and creates together at fixed rates, on PostgreSQL with Redis. All programs share the cores."""

import json
import os
import subprocess
from pathlib import Path
from random import Random

from . import oha, traffic
from .servers import REDIRECTED, Hoplet, hoplet, wait_until

LINKS = 100_000
REDIRECT_RATES, CREATE_RATE = [10_000, 20_000], 200


def run(binary: Path, folder: Path, seconds: int) -> None:
    database = os.environ["DATABASE_URL"]
    settings = [f"--database-url={database}", f"--redis-url={os.environ['REDIS_URL']}", "--drain-time=0s"]
    with hoplet(binary, folder, *settings, is_pinned=False) as server:
        codes = server.create(traffic.destinations(LINKS))
        for table in ["links", "link_words"]:
            parts = f"pg_class WHERE relkind = 'r' AND relname LIKE '{table}%'"
            size = f"SELECT sum(pg_total_relation_size(oid))::bigint / {LINKS} FROM {parts}"
            print(f"{table}: {int(subprocess.check_output(['psql', database, '-Atc', size]))} bytes per link")

        urls = oha.prepare(folder / "urls", server, codes)
        oha.show("filling the cache", oha.start("-n", str(5 * LINKS), *urls))
        urls = oha.prepare(folder / "urls", server, traffic.zipf(Random(3), codes, 5 * LINKS))
        for rate in REDIRECT_RATES:
            measure(server, urls, rate, 3 * seconds)
        wait_until("every click is stored", server.has_stored_every_click, pause=1)
        print(
            f"redirects {server.metric(REDIRECTED):,.0f}, all stored; peak {server.megabytes('VmHWM'):.0f} MB"
        )


def measure(server: Hoplet, urls: list[str], rate: int, seconds: int) -> None:
    before = cpu_seconds(server)
    redirects = oha.start(*oha.at_rate(rate, seconds), *urls)
    body = json.dumps({"url": traffic.destinations(1)[0]})
    post = ["-m", "POST", "-d", body, "-H", f"X-Api-Key: {server.key}"]
    creates = oha.start(
        *oha.at_rate(CREATE_RATE, seconds), *post, f"http://127.0.0.1:{server.port}/api/links"
    )
    oha.show(f"redirects at {rate:,}/s", redirects)
    oha.show(f"beside them, creates at {CREATE_RATE}/s", creates)
    ours, load, machine = (
        (now - then) / seconds for now, then in zip(cpu_seconds(server), before, strict=True)
    )
    print(f"cores: Hoplet {ours:.2f}, oha {load:.2f}, all else {machine - ours - load:.2f}", flush=True)


def cpu_seconds(server: Hoplet) -> tuple[float, float, float]:
    """Of Hoplet, of the load generators that have ended, and of the whole machine."""
    user, nice, system, _idle, _waiting, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:8])
    machine = (user + nice + system + sum(interrupts)) / os.sysconf("SC_CLK_TCK")
    return server.cpu_seconds(), os.times().children_user + os.times().children_system, machine

"""Redirects and creates together at fixed rates, on PostgreSQL with Redis. All programs share the cores."""

import json
import os
import subprocess
from pathlib import Path
from random import Random

from . import traffic
from .servers import Hoplet, hoplet, wait_until

LINKS = 100_000
REDIRECT_RATES, CREATE_RATE = [10_000, 20_000], 200
REDIRECTED = 'hoplet_visits_total{outcome="redirected"}'


def run(binary: Path, folder: Path, seconds: int) -> None:
    database = os.environ["DATABASE_URL"]
    settings = [f"--database-url={database}", f"--redis-url={os.environ['REDIS_URL']}", "--drain-time=0s"]
    with hoplet(binary, folder, *settings, is_pinned=False) as server:
        codes = server.create(traffic.destinations(LINKS))
        for table in ["links", "link_words"]:
            parts = f"pg_class WHERE relkind = 'r' AND relname LIKE '{table}%'"
            size = f"SELECT sum(pg_total_relation_size(oid))::bigint / {LINKS} FROM {parts}"
            print(f"{table}: {int(subprocess.check_output(['psql', database, '-Atc', size]))} bytes per link")

        base, urls = f"http://127.0.0.1:{server.port}", folder / "urls"
        urls.write_text("\n".join(f"{base}/{code}" for code in codes))
        warm_up = ["-n", str(5 * LINKS), "--urls-from-file", str(urls)]
        show("filling the cache", oha(*warm_up))
        urls.write_text("\n".join(f"{base}/{code}" for code in traffic.zipf(Random(3), codes, 5 * LINKS)))
        for rate in REDIRECT_RATES:
            measure(server, urls, rate, 3 * seconds)
        wait_until("every click is stored", lambda: is_stored(server), pause=1)
        print(
            f"redirects {server.metric(REDIRECTED):,.0f}, all stored; peak {server.megabytes('VmHWM'):.0f} MB"
        )


def measure(server: Hoplet, urls: Path, rate: int, seconds: int) -> None:
    steady, before = ["-z", f"{seconds}s", "--latency-correction", "-w"], cpu_seconds(server)
    redirects = oha(*steady, "-q", str(rate), "--urls-from-file", str(urls))
    body = json.dumps({"url": traffic.destinations(1)[0]})
    post = [
        "-m",
        "POST",
        "-d",
        body,
        "-H",
        f"X-Api-Key: {server.key}",
        f"http://127.0.0.1:{server.port}/api/links",
    ]
    creates = oha(*steady, "-q", str(CREATE_RATE), *post)
    show(f"redirects at {rate:,}/s", redirects)
    show(f"beside them, creates at {CREATE_RATE}/s", creates)
    ours, load, machine = (
        (now - then) / seconds for now, then in zip(cpu_seconds(server), before, strict=True)
    )
    print(f"cores: Hoplet {ours:.2f}, oha {load:.2f}, all else {machine - ours - load:.2f}", flush=True)


def cpu_seconds(server: Hoplet) -> tuple[float, float, float]:
    """Of Hoplet, of the load generators that have ended, and of the whole machine."""
    user, nice, system, _idle, _waiting, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:8])
    machine = (user + nice + system + sum(interrupts)) / os.sysconf("SC_CLK_TCK")
    return server.cpu_seconds(), os.times().children_user + os.times().children_system, machine


def is_stored(server: Hoplet) -> bool:
    return server.metric("hoplet_clicks_stored_total") == server.metric(REDIRECTED)


def oha(*arguments: str) -> subprocess.Popen[bytes]:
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

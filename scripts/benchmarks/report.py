"""Rows into docs/benchmarks.md, a section for each topic."""

import os
import platform
import re
from inspect import cleandoc
from pathlib import Path

from benchmarks.harness import Row, Timing, Topic

OPENING = """\
# Benchmarks

`scripts/benchmark.py` installs the peers, runs each beside plantgen, and writes this page; `scripts/benchmark.py TOPIC`
reruns one section. Times are wall times of the whole process, on one thread unless a row says otherwise. Memory is the
peak resident size. The ratio is the peer's time over ours. On a shared machine like this one, the same run varies by up
to a factor of two, so a ratio near its target may fall on either side.
"""
MARK = re.compile(r"^<!-- topic: (\w+) -->$", re.MULTILINE)


def section(topic: Topic, rows: list[Row], runs: int) -> str:
    """A topic's heading, table, method and hardware."""
    table = [["Job", "Ratio", "Target", "Time", "Memory", "Peer", "Its time", "Its memory"], ["---"] * 8]
    for row in rows:
        ratio = f"**{row.ratio:.{0 if row.ratio >= 100 else 1 if row.ratio >= 3 else 2}f}**" if row.ratio else ""
        table.append([row.job, ratio, _target(row), *_cost(row.ours), row.peer, *_cost(row.theirs)])
    lines = "\n".join(f"| {' | '.join(cells)} |" for cells in table)
    return f"## {topic.title}\n\n{lines}\n\n{cleandoc(topic.method)}\n\nBest of {runs} runs on {_hardware()}.\n"


def update(page: Path, name: str, text: str, order: list[str]) -> None:
    """Replace one topic's section, and keep the others as they are."""
    pieces = MARK.split(page.read_text() if page.exists() else "")
    sections = dict(zip(pieces[1::2], pieces[2::2], strict=True)) | {name: text}
    kept = [f"<!-- topic: {topic} -->\n{sections[topic].strip()}\n" for topic in order if topic in sections]
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text("\n".join([OPENING, *kept]))


def _cost(timing: Timing | None) -> list[str]:
    if not timing:
        return ["", ""]
    seconds = f"{timing.seconds * 1000:.0f} ms" if timing.seconds < 1 else f"{timing.seconds:.2f} s"
    return [seconds, f"{timing.megabytes:.0f} MB"]


def _target(row: Row) -> str:
    targets = []
    if row.least_ratio is not None:
        targets.append((f"{row.least_ratio:g}", (row.ratio or 0) >= row.least_ratio))
    if row.most_seconds is not None:
        targets.append((f"under {row.most_seconds:.3g} s", row.ours.seconds <= row.most_seconds))
    if row.most_megabytes is not None:
        targets.append((f"under {row.most_megabytes:.0f} MB", row.ours.megabytes <= row.most_megabytes))
    return ", ".join(words if met else f"{words} (**missed**)" for words, met in targets)


def _hardware() -> str:
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", cpu)
    vectors = next((name for flag, name in [("avx512f", "AVX-512"), ("avx2", "AVX2")] if flag in cpu), None)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    parts = [model[1] if model else platform.machine(), f"{os.cpu_count()} cores", vectors, f"{memory:.0f} GiB"]
    return ", ".join(part for part in parts if part)

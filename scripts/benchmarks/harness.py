"""What a topic works with: installing peers, timing whole processes, and the rows that it returns."""

import functools
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PEERS = ROOT / "target/peers"


@dataclass(frozen=True)
class Command:
    """A process to time. It runs in the scratch folder, with `env` added to the environment."""

    args: Sequence[str | Path]
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, order=True)
class Timing:
    """Wall time and peak resident memory."""

    seconds: float
    megabytes: float

    def per(self, units: float) -> "Timing":
        """The time for one of so many units of work. The memory is still the whole job's."""
        return Timing(self.seconds / units, self.megabytes)


@dataclass(frozen=True)
class Row:
    """One job, done by us and perhaps by a peer. The ratio is the peer's time over ours."""

    job: str
    ours: Timing
    peer: str = ""
    theirs: Timing | None = None
    least_ratio: float | None = None
    most_seconds: float | None = None
    most_megabytes: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.theirs.seconds / self.ours.seconds if self.theirs else None


@dataclass(frozen=True)
class Bench:
    """The program under test, and a folder that is removed afterwards."""

    binary: Path
    scratch: Path
    runs: int

    def plantgen(self, *args: str | Path, threads: int = 1) -> Command:
        return Command([self.binary, *args, "--threads", str(threads), "--quiet"])

    def output(self, command: Command) -> str:
        """Run a command, and return its standard output. A failure ends the benchmark."""
        env = {**os.environ, **command.env}
        done = subprocess.run(command.args, cwd=self.scratch, env=env, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command.args))} failed:\n{done.stderr}")
        return done.stdout

    def time(self, *commands: Command, runs: int | None = None) -> list[Timing]:
        """The best run of each command. They take turns, so that a busy spell falls on all alike."""
        rounds = [[self._once(command) for command in commands] for _ in range(runs or self.runs)]
        return [min(timings) for timings in zip(*rounds, strict=True)]

    def warm(self, *args: str) -> Timing:
        """A job of `benches/library.rs` on one thread: its best run within a process, and that process's memory."""
        command = Command([_library(), *args], {"RAYON_NUM_THREADS": "1"})
        return Timing(float(self.output(command)), self._once(command).megabytes)

    def _once(self, command: Command) -> Timing:
        # A child of this process would inherit its peak memory, and one of GNU time does not.
        log = self.scratch / "peak-memory"
        timed = Command([debian("time", "time"), "--format=%M", f"--output={log}", *command.args], command.env)
        start = time.perf_counter()
        self.output(timed)
        return Timing(time.perf_counter() - start, int(log.read_text()) * 1024 / 1e6)


@dataclass(frozen=True)
class Topic:
    """A section of the page. `method` is Markdown that says exactly what was run."""

    title: str
    method: str
    run: Callable[[Bench], list[Row]]


@functools.cache
def _library() -> str:
    """Build the library's benchmark, and return its path."""
    build = ["cargo", "bench", "--locked", "--bench", "library", "--no-run", "--message-format", "json"]
    messages = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    built = (message for message in map(json.loads, messages) if message.get("executable"))
    return next(str(message["executable"]) for message in built if message["target"]["name"] == "library")


def twice(command: Command) -> Command:
    """Two copies at once, which show how much a second core can give."""
    return Command(["sh", "-c", '"$@" & "$@" && wait $!', "sh", *command.args], command.env)


def debian(package: str, program: str) -> str:
    """The path of a program, after installing its Debian package if it is missing."""
    if not shutil.which(program):
        sudo = ["sudo"] if os.geteuid() else []
        subprocess.run([*sudo, "apt-get", "update"], check=True, stdout=sys.stderr)
        subprocess.run([*sudo, "apt-get", "install", "--yes", package], check=True, stdout=sys.stderr)
    return shutil.which(program) or program


def pypi(name: str, *requirements: str) -> Path:
    """The Python of a named virtual environment that has these packages."""
    python = PEERS / name / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS / name], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True, stdout=sys.stderr)
    return python


def npm(name: str, *packages: str) -> Path:
    """A named folder whose node_modules has these packages."""
    subprocess.run(["npm", "install", "--silent", "--prefix", PEERS / name, *packages], check=True, stdout=sys.stderr)
    return PEERS / name

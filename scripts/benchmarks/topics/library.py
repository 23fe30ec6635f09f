"""The library in a warm process, beside the command that does the same."""

from benchmarks.harness import Bench, Row, Topic

WARM_RUNS = 7
"""As many as the library has in one process."""
JOBS = [
    ("render", "koch.lsys"),
    ("render", "fern.ifs"),
    ("render", "dune.ifs"),
    ("render", "acer.easyl"),
    ("render", "peony.easyl", "bed=10"),
    ("export", "shrub.easyl", "steps=2"),
    ("export", "acer.easyl"),
    ("export", "peony.easyl", "detail=3"),
]


def run(bench: Bench) -> list[Row]:
    def row(job: str, model: str, *settings: str) -> Row:
        options = [f"--set={setting}" for setting in settings] + (["--size=512x512"] if job == "render" else [])
        command = bench.plantgen(job, model, *options)
        rounds = [(bench.warm(job, model, *settings), *bench.time(command, runs=WARM_RUNS)) for _ in range(bench.runs)]
        warm, cold = map(min, zip(*rounds, strict=True))
        return Row(f"`{' '.join([job, model, *settings])}`", warm, "The command", cold)

    return [row(*job) for job in JOBS]


TOPIC = Topic(
    "The library",
    """
    `benches/library.rs` opens the model afresh, and makes a 512x512 PNG or a GLB in memory. Its time is the best of seven
    in one process, and its memory is the peak over them all.
    """,
    run,
)

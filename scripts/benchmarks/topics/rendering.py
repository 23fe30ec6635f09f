"""Pictures of 3D plants, against Blender Cycles."""

from benchmarks import cycles
from benchmarks.harness import Bench, Command, Row, Timing, Topic, twice

TARGET = 30
VIEWS = 25


def run(bench: Bench) -> list[Row]:
    def render(*args: str, model: str = "peony.easyl", size: str = "512x512", threads: int = 1) -> Command:
        output = [] if "-o" in args else ["-o", "ours.png"]
        return bench.plantgen("render", model, "--size", size, *args, *output, threads=threads)

    bench.output(bench.plantgen("export", "peony.easyl", "-o", "peony.glb"))
    theirs = cycles.time(bench, "peony.glb", 512)
    azimuths = ",".join(str(14 * view) for view in range(VIEWS))
    one, export, draft, views, two, pair, best, grass, larger, full, huge, sparse, dense = bench.time(
        render(),
        bench.plantgen("export", "peony.easyl", "-o", "peony.glb"),
        render("--quality", "draft"),
        render("--vary", f"azimuth={azimuths}", "-o", "view-{azimuth}.png"),
        render(threads=2),
        twice(render()),
        render("--quality", "best"),
        render("--set", "ground=grass"),
        render(size="1620x1620"),
        render(size="1920x1080"),
        render(size="3840x2160"),
        render("--set", "leaves=3", model="tree.easyl"),
        render("--set", "leaves=30", model="tree.easyl"),
    )
    another = Timing((views.seconds - one.seconds) / (VIEWS - 1), views.megabytes)
    return [
        Row("Peony, 512x512", one, cycles.NAME, theirs, least_ratio=TARGET, most_megabytes=150),
        Row("Another view of it", another, cycles.NAME, theirs, most_seconds=one.seconds / 3),
        Row("A draft", draft, cycles.NAME, theirs, most_seconds=one.seconds / 3),
        Row("Its export as GLB", export, most_seconds=one.seconds),
        Row("At `best`", best, cycles.NAME, theirs),
        Row("On grass", grass),
        Row("On two threads", two, "plantgen on one", one, least_ratio=1.7),
        Row("Each of two processes at once: what the machine allows", pair.per(2), "plantgen on one", one),
        _tenfold("Ten times the pixels", larger, one),
        Row("1920x1080", full),
        Row("3840x2160", huge),
        Row("Tree, 512x512, 3 leaves a twig", sparse),
        _tenfold("Ten times the leaves", dense, sparse),
    ]


def _tenfold(job: str, large: Timing, small: Timing) -> Row:
    return Row(job, large, most_seconds=10 * small.seconds, most_megabytes=10 * small.megabytes)


TOPIC = Topic(
    "Rendering",
    """
    `plantgen render peony.easyl --size 512x512` grows the bush, solves its light, draws it and writes the PNG. Debian's
    Blender draws the GLB of `plantgen export peony.easyl` with the same framing, sun, sky and ground, with no denoiser. Its
    time is that of a second or third render with persistent data, so it leaves out starting, importing and building the
    scene. Another view is what each further azimuth adds to a batch, PNG included.

    A draft spends a third of its time on covering and shading pixels, and no other step takes a tenth. On two threads, one
    waits for a fifth of the time: while the grammar is read and grown, at the end of each pass of light, and for the PNG.
    """,
    run,
)

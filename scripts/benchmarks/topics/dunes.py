"""The dune scene, against flam3's one tree and against itself."""

from benchmarks import flam3
from benchmarks.harness import Bench, Command, Row, Topic

PIXELS_AT_8K = 16
"""How many times as many as at 1920x1080."""


def run(bench: Bench) -> list[Row]:
    def scene(size: str, threads: int = 1) -> Command:
        return bench.plantgen("render", "dune.ifs", "--size", size, "-o", "scene.png", threads=threads)

    one, tree, two, large = bench.time(
        scene("1920x1080"), flam3.command(bench, "tree.ifs"), scene("1920x1080", threads=2), scene("7680x4320")
    )
    return [
        Row("The default scene", one, f"{flam3.NAME}, one tree", tree, least_ratio=10, most_megabytes=150),
        Row("On two threads", two, "one thread", one, least_ratio=1.7),
        Row("At 8K", large, most_seconds=PIXELS_AT_8K * one.seconds, most_megabytes=PIXELS_AT_8K * one.megabytes),
    ]


TOPIC = Topic(
    "The dune scene",
    """
    `plantgen render dune.ifs` draws the whole scene at 1920x1080; flam3 draws the bare tree of the section on
    attractors. 8K has 16 times the pixels, so its targets are 16 times the first row's time and memory. The PNG is compressed
    on one thread, which is about half of the time in which a second thread has no work.
    """,
    run,
)

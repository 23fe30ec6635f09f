"""Building a tree's mesh, against ez-tree."""

import json
import struct
from collections.abc import Iterable
from pathlib import Path

from benchmarks.harness import ROOT, Bench, Command, Row, Timing, Topic, npm

PACKAGE, VERSION = "@dgreenheck/ez-tree", "1.1.0"
MODELS = [["shrub.easyl", "steps=9"], ["honda.lsys", "steps=15"], ["tree.easyl"]]


def run(bench: Bench) -> list[Row]:
    module = npm("ez-tree", f"{PACKAGE}@{VERSION}", "three") / "node_modules" / PACKAGE / "build/ez-tree.es.js"
    peer = Command(["node", ROOT / "scripts/benchmarks/peers/ez-tree.js", module])
    megabytes = bench.time(peer, runs=1)[0].megabytes

    def ez_tree() -> tuple[Timing, str]:
        build = json.loads(bench.output(peer))
        return Timing(build["seconds"], megabytes).per(build["triangles"] / 1e6), f"ez-tree, {build['preset']}"

    def commands(model: str, *settings: str) -> tuple[Command, Command]:
        options = [model, *(f"--set={setting}" for setting in settings)]
        return bench.plantgen("info", *options, "--json"), bench.plantgen("export", *options, "-o", f"{model}.glb")

    # All take turns, so that a busy spell falls on all alike.
    builds, rounds = [], []
    for _ in range(bench.runs):
        builds.append(ez_tree())
        rounds.append([[bench.warm("mesh", *model), *bench.time(*commands(*model), runs=1)] for model in MODELS])
    theirs, name = min(builds)

    def rows(model: list[str], timings: Iterable[list[Timing]]) -> list[Row]:
        built = json.loads(bench.output(commands(*model)[0]))["built"] / 1e6
        stored = _triangles(bench.scratch / f"{model[0]}.glb") / 1e6
        ways = [(built, "through the library"), (built, "by `info`"), (stored, "to a GLB")]
        return [
            Row(f"`{' '.join(model)}`: {millions:.2f} million, {way}", min(runs).per(millions), name, theirs, 10)
            for (millions, way), runs in zip(ways, zip(*timings, strict=True), strict=True)
        ]

    return [row for index, model in enumerate(MODELS) for row in rows(model, (each[index] for each in rounds))]


def _triangles(path: Path) -> int:
    """The triangles that a GLB stores. A mesh counts once, however many nodes show it."""
    with path.open("rb") as glb:
        (length,) = struct.unpack("<12xI4x", glb.read(20))
        document = json.loads(glb.read(length))
    primitives = (primitive for mesh in document["meshes"] for primitive in mesh["primitives"])
    return sum(document["accessors"][primitive["indices"]]["count"] // 3 for primitive in primitives)


TOPIC = Topic(
    "Meshing",
    f"""
    Times are for each million triangles that are really built: a shared mesh counts once. That of ez-tree {VERSION} is a call
    of `Tree.generate()` in a warm Node process, with no file written, for whichever of its presets has the best rate. Our
    nearest job is `Model::grow` and `Plant::tessellate` in a warm process, with the reading of the grammar. It gets no credit
    for placing leaves that share a mesh, which is most of the work in `tree.easyl`. `plantgen info` does the same in a new
    process. `plantgen export` also merges the leaves, bakes the bounced light and writes the file.

    No step takes over a sixth of the meshing: the turtle, rings, normals and the memory's first touch each have a share.
    Of an export, the kernel's writing of the file takes about a third.
    """,
    run,
)

"""Building a tree's mesh, against ez-tree."""

import json
import struct
from pathlib import Path

from benchmarks.harness import ROOT, Bench, Command, Row, Timing, Topic, npm

PACKAGE, VERSION = "@dgreenheck/ez-tree", "1.1.0"


def run(bench: Bench) -> list[Row]:
    module = npm("ez-tree", f"{PACKAGE}@{VERSION}", "three") / "node_modules" / PACKAGE / "build/ez-tree.es.js"
    peer = Command(["node", ROOT / "scripts/benchmarks/peers/ez-tree.js", module])
    builds = (json.loads(bench.output(peer)) for _ in range(bench.runs))
    best = min(builds, key=lambda build: build["seconds"] / build["triangles"])
    theirs = Timing(best["seconds"], bench.time(peer, runs=1)[0].megabytes).per(best["triangles"] / 1e6)

    def rows(model: str, *settings: str) -> list[Row]:
        options = [model, *(f"--set={setting}" for setting in settings)]
        info = bench.plantgen("info", *options, "--json")
        meshed, exported = bench.time(info, bench.plantgen("export", *options, "-o", "tree.glb"))
        built, stored = json.loads(bench.output(info))["built"] / 1e6, _triangles(bench.scratch / "tree.glb") / 1e6
        jobs = [
            (built, "through the library", bench.warm("mesh", model, *settings)),
            (built, "by `info`", meshed),
            (stored, "to a GLB", exported),
        ]
        title, name = " ".join([model, *settings]), f"ez-tree, {best['preset']}"
        return [
            Row(f"`{title}`: {millions:.2f} million, {way}", timing.per(millions), name, theirs, least_ratio=10)
            for millions, way, timing in jobs
        ]

    return rows("shrub.easyl", "steps=9") + rows("honda.lsys", "steps=15") + rows("tree.easyl")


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

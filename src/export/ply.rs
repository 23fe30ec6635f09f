//! Binary PLY, with sRGB colours and labels. Labels are `int`, since Open3D skips `uint` and `ushort`.

use super::{comment, word};
use crate::frame::colour;
use crate::ifs::Cloud;
use crate::organ::Mesh;
use crate::plant::{Geometry, Piece, Plant};
use crate::random::Key;
use glam::Vec3;
use rayon::prelude::*;
use std::io::{self, Write};
use std::ops::Add;

/// Whole numbers that every vertex or point of an organ carries.
#[derive(Default)]
pub struct Labels {
    /// Each label's name, and its value for each of the plant's organs.
    pub columns: Vec<(String, Vec<i32>)>,
    /// Lines of ASCII for the header, which say what the values mean.
    pub legend: Vec<String>,
}

impl Labels {
    /// An organ's `kind`, its own number, and those of its outermost group (its `part`, or 0) and its `plant`, from 1.
    pub fn of(plant: &Plant) -> Self {
        let kinds: Vec<&str> = plant.census().into_keys().collect();
        let column = |name: &str, index: &dyn Fn(usize) -> Option<usize>| {
            (
                name.into(),
                (0..plant.organs.len()).map(|organ| index(organ).map_or(0, |index| index as i32 + 1)).collect(),
            )
        };
        let columns = vec![
            column("kind", &|organ| kinds.binary_search(&plant.kind(&plant.organs[organ])).ok()),
            column("organ", &Some),
            column("part", &|organ| plant.groups_of(&plant.organs[organ]).last()),
            column("plant", &|organ| plant.plants.iter().position(|organs| organs.contains(&organ))),
        ];
        Self {
            columns,
            legend: kinds.iter().zip(1..).map(|(kind, number)| format!("kind {number} {}", word(kind))).collect(),
        }
    }

    fn header(
        &self,
        out: &mut dyn Write,
        vertices: usize,
        normals: bool,
        record: &serde_json::Value,
    ) -> io::Result<()> {
        /// Some readers hold a line in 256 bytes.
        const LINE: usize = 200;
        writeln!(out, "ply\nformat binary_little_endian 1.0")?;
        for part in comment(record).as_bytes().chunks(LINE) {
            writeln!(out, "comment plantgen {}", String::from_utf8_lossy(part))?;
        }
        self.legend.iter().try_for_each(|line| writeln!(out, "comment {line}"))?;
        writeln!(out, "element vertex {vertices}")?;
        let floats = ["x", "y", "z", "nx", "ny", "nz"];
        floats[..if normals { 6 } else { 3 }].iter().try_for_each(|name| writeln!(out, "property float {name}"))?;
        ["red", "green", "blue"].iter().try_for_each(|name| writeln!(out, "property uchar {name}"))?;
        self.columns.iter().try_for_each(|(name, _)| writeln!(out, "property int {}", word(name)))
    }

    /// Adds the point that is a blend of a mesh's vertices.
    fn point<const N: usize>(&self, bytes: &mut Vec<u8>, mesh: &Mesh, blend: [(u32, f32); N], organ: u32) {
        let blended = blend.iter().map(|&(index, share)| (mesh.vertices[index as usize], share));
        let position: Vec3 = blended.clone().map(|(vertex, share)| vertex.position * share).sum();
        let normal = blended.map(|(vertex, share)| vertex.normal * share).sum::<Vec3>().normalize_or(Vec3::Y);
        for number in [position.to_array(), normal.to_array()].as_flattened() {
            bytes.extend_from_slice(&number.to_le_bytes());
        }
        bytes.extend_from_slice(&colour::srgb(mesh.colour_at(blend)));
        self.columns.iter().for_each(|(_, values)| bytes.extend_from_slice(&values[organ as usize].to_le_bytes()));
    }
}

/// Writes a plant's triangles. `record` says how it was made.
pub fn write_mesh(
    out: &mut dyn Write,
    geometry: &Geometry,
    labels: &Labels,
    record: &serde_json::Value,
) -> io::Result<()> {
    let mesh = |piece: &Piece| &geometry.meshes[piece.mesh as usize];
    let firsts = running_sums(geometry.pieces.iter().map(|piece| mesh(piece).vertices.len()));
    labels.header(out, firsts[geometry.pieces.len()], true, record)?;
    writeln!(out, "element face {}\nproperty list uchar int vertex_indices\nend_header", geometry.triangles())?;
    each_piece(out, geometry, |_, piece, bytes| {
        let posed = geometry.posed(piece);
        (0..posed.vertices.len() as u32).for_each(|index| labels.point(bytes, &posed, [(index, 1.0)], piece.organ));
    })?;
    each_piece(out, geometry, |index, piece, bytes| {
        mesh(piece).wound(&piece.pose).for_each(|triangle| {
            bytes.push(3);
            triangle.iter().for_each(|corner| bytes.extend_from_slice(&(firsts[index] as u32 + corner).to_le_bytes()));
        });
    })
}

/// Writes exactly `count` points, spread evenly over a plant's area, in the order of its organs. A plant with no area
/// has none.
pub fn write_points(
    out: &mut dyn Write,
    geometry: &Geometry,
    labels: &Labels,
    (count, key): (usize, Key),
    record: &serde_json::Value,
) -> io::Result<()> {
    let area = |mesh: &Mesh, triangle: [u32; 3]| {
        let [a, b, c] = mesh.corners(triangle).map(Vec3::as_dvec3);
        (b - a).cross(c - a).length()
    };
    let whole = |mesh: Mesh| mesh.triangles().map(|triangle| area(&mesh, triangle)).sum();
    let areas: Vec<f64> = geometry.pieces.par_iter().map(|piece| whole(geometry.posed(piece))).collect();
    let starts = running_sums(areas);
    let total = starts[geometry.pieces.len()];
    let count = if total > 0.0 { count } else { 0 };
    // Laid end to end, the triangles are cut into equal shares, and each share has one point.
    let before = |area: f64| (area / total * count as f64).round() as usize;
    labels.header(out, count, true, record)?;
    writeln!(out, "end_header")?;
    each_piece(out, geometry, |index, piece, bytes| {
        let (posed, mut covered) = (&geometry.posed(piece), 0.0);
        for triangle @ [a, b, c] in posed.triangles() {
            let first = before(starts[index] + covered);
            covered += area(posed, triangle);
            for point in first..before(starts[index] + covered) {
                let [out, across] = [0, 1].map(|draw| key.child(point as u64).child(draw).unit());
                let out = out.sqrt();
                labels.point(bytes, posed, [(a, 1.0 - out), (b, out * across), (c, out * (1.0 - across))], piece.organ);
            }
        }
    })
}

/// Writes an attractor's points. The label `map` is the row of the table that placed each last, from 1.
pub fn write_cloud(out: &mut dyn Write, cloud: &Cloud, record: &serde_json::Value) -> io::Result<()> {
    Labels::default().header(out, cloud.positions.len(), false, record)?;
    writeln!(out, "property int map\nend_header")?;
    cloud.positions.iter().zip(&cloud.colours).zip(&cloud.maps).try_for_each(|((position, colour), &map)| {
        let (position, map) = (position.map(f32::to_le_bytes), (i32::from(map) + 1).to_le_bytes());
        [position.as_flattened(), &colour[..3], &map].iter().try_for_each(|bytes| out.write_all(bytes))
    })
}

/// The sum of those before each number, and then of all.
fn running_sums<T: Copy + Default + Add<Output = T>>(numbers: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut sums = vec![T::default()];
    numbers.into_iter().for_each(|number| sums.push(sums[sums.len() - 1] + number));
    sums
}

/// Writes what `encode` makes of each piece, given its index.
fn each_piece(
    out: &mut dyn Write,
    geometry: &Geometry,
    encode: impl Fn(usize, &Piece, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    const BATCH: usize = 256;
    for (batch, first) in geometry.pieces.chunks(BATCH).zip((0..).step_by(BATCH)) {
        let encoded = batch.par_iter().enumerate().map(|(index, piece)| {
            let mut bytes = Vec::new();
            encode(first + index, piece, &mut bytes);
            bytes
        });
        encoded.collect::<Vec<_>>().iter().try_for_each(|bytes| out.write_all(bytes))?;
    }
    Ok(())
}

//! The light that bounces within a flower or a crown, as a tint for viewers that draw no bounces.
//!
//! Light that leaves a petal meets another with some chance p, and takes on its colour c again. Summed over every
//! bounce, (1 - p) / (1 - p c) of it is left: white stays white, pink deepens, and green darkens. The chance comes from
//! how much surface lies round a place.

use super::layout::{Layout, Node};
use crate::maths::{enclose, twice_area};
use crate::organ::Mesh;
use glam::{Affine3A, UVec3, Vec3, Vec4};
use rayon::prelude::*;

/// The most cells along a side of the box.
const MOST_CELLS: f32 = 40.0;
/// Cells along a side, over the cube root of the number of vertices, or of copies, that the box holds.
const VERTEX_CELLS: f32 = 0.8;
const COPY_CELLS: f32 = 1.2;
/// A place that sees this share of the sky is on the outside, and keeps its colour.
const OUTSIDE: f32 = 0.75;
/// The chance of another bounce where nothing can be seen but the plant. A viewer's shadows darken such places too.
const DEEPEST: f32 = 0.8;
/// Copies of a mesh are shaded in so many steps, each of which needs its own materials.
const DEPTHS: f32 = 4.0;

/// A box of cells, with a margin of one.
struct Volume {
    corner: Vec3,
    cell: f32,
    size: UVec3,
}

/// What is left of a colour, at some chance of another bounce.
pub fn tint(colour: Vec3, chance: f32) -> Vec3 {
    (1.0 - chance) / (1.0 - chance * colour)
}

/// Tints the vertices of meshes that lie together.
pub fn bake(meshes: &mut [Mesh]) {
    recolour(meshes, |colour, tint| colour * tint);
}

/// Gives each vertex the colour that `blend` makes of its own and its tint.
pub fn recolour(meshes: &mut [Mesh], blend: impl Fn(Vec3, Vec3) -> Vec3 + Sync) {
    let count: usize = meshes.iter().map(|mesh| mesh.vertices.len()).sum();
    let places = meshes.iter().flat_map(|mesh| &mesh.vertices).map(|vertex| vertex.position);
    let volume = Volume::around(places, libm::cbrtf(count as f32) * VERTEX_CELLS);
    let chances = volume.chances(meshes.iter().flat_map(facets));
    meshes.par_iter_mut().for_each(|mesh| {
        for index in 0..mesh.vertices.len() {
            let (colour, vertex) = (mesh.colour_at([(index as u32, 1.0)]), &mut mesh.vertices[index]);
            vertex.colour = blend(vertex.colour, tint(colour, volume.blend(&chances, vertex.position)));
        }
    });
}

/// For each node, the chance of a bounce off the rest of the plant. It is 0 for a mesh that lies in the plant's frame.
pub fn depths(layout: &Layout) -> Vec<f32> {
    let lump = |(_, meshes): &(String, Vec<Mesh>)| {
        let sum: Vec4 = meshes.iter().flat_map(facets).map(|(centre, area)| centre.extend(1.0) * area).sum();
        (sum.truncate() / sum.w.max(f32::MIN_POSITIVE), sum.w)
    };
    let copy = |node: &Node| node.mesh.filter(|_| node.pose != Affine3A::IDENTITY);
    let mut lumps = vec![None; layout.meshes.len()];
    let placed = Vec::from_iter(layout.nodes.iter().map(|node| {
        let (centre, area) = copy(node).map(|mesh| *lumps[mesh].get_or_insert_with(|| lump(&layout.meshes[mesh])))?;
        let axes = node.pose.matrix3;
        Some((node.pose.transform_point3(centre), area * axes.x_axis.cross(axes.y_axis).length()))
    }));
    let copies = placed.iter().flatten().copied();
    let cells = libm::cbrtf(copies.clone().count() as f32) * COPY_CELLS;
    let volume = Volume::around(copies.clone().map(|lump| lump.0), cells);
    let chances = volume.chances(copies);
    let depth = |(centre, _)| (chances[volume.index(centre)] * DEPTHS).round() / DEPTHS;
    placed.into_iter().map(|lump| lump.map_or(0.0, depth)).collect()
}

/// The centre and area of each triangle.
fn facets(mesh: &Mesh) -> impl Iterator<Item = (Vec3, f32)> {
    mesh.triangles().map(|triangle| {
        let corners @ [a, b, c] = mesh.corners(triangle);
        ((a + b + c) * (1.0 / 3.0), twice_area(corners).length() / 2.0)
    })
}

impl Volume {
    /// With about so many `cells` along its longest side.
    fn around(places: impl Iterator<Item = Vec3>, cells: f32) -> Self {
        let [low, high] = enclose(places);
        let cell = ((high - low).max_element() / cells.clamp(1.0, MOST_CELLS)).max(1e-12);
        Self { corner: low, cell, size: ((high - low) / cell).as_uvec3() + 3 }
    }

    fn strides(&self) -> UVec3 {
        UVec3::new(1, self.size.x, self.size.x * self.size.y)
    }

    /// The index of the inner cell that holds a place, when that is moved by `shift` cells, and how far into it it lies.
    #[inline(always)]
    fn locate(&self, place: Vec3, shift: f32) -> (u32, Vec3) {
        /// Added to a float, this leaves the nearest whole number in its low bits, far sooner than a cast does.
        const ROUND: f32 = 8_388_608.0;
        let at = ((place - self.corner) * self.cell.recip() + shift).max(Vec3::ONE).min((self.size - 2).as_vec3());
        let cell = at - 0.499_99 + ROUND;
        let whole = UVec3::new(cell.x.to_bits(), cell.y.to_bits(), cell.z.to_bits()) - ROUND.to_bits();
        (whole.dot(self.strides()), at - (cell - ROUND))
    }

    #[inline]
    fn index(&self, place: Vec3) -> usize {
        self.locate(place, 1.0).0 as usize
    }

    /// The chance of another bounce in each cell, given the places and areas of all the surfaces.
    fn chances(&self, surfaces: impl Iterator<Item = (Vec3, f32)>) -> Vec<f32> {
        let mut areas = vec![0.0; self.size.element_product() as usize];
        surfaces.for_each(|(place, area)| areas[self.index(place)] += area);
        // Surfaces that lie every way show half their area to a ray.
        let clear = |area: f32| if area > 0.0 { libm::expf(-area / (2.0 * self.cell * self.cell)) } else { 1.0 };
        let open = self.openness(&Vec::from_iter(areas.into_iter().map(clear)));
        open.into_iter().map(|open| DEEPEST * (1.0 - open / OUTSIDE).max(0.0)).collect()
    }

    /// The share of an even sky that reaches each cell. It comes in at the six faces, and spreads as it goes.
    fn openness(&self, clear: &[f32]) -> Vec<f32> {
        let (mut open, mut leaving) = (vec![0.0; clear.len()], vec![1.0; clear.len()]);
        for (axis, forwards) in (0..3).flat_map(|axis| [(axis, true), (axis, false)]) {
            let turned = |all: UVec3| [0, 1, 2].map(|step| all[(axis + step) % 3] as usize);
            let ([slabs, rows, columns], [ahead, up, across]) = (turned(self.size), turned(self.strides()));
            for step in 1..slabs - 1 {
                let [from, to] = [step - 1, step].map(|slab| ahead * if forwards { slab } else { slabs - 1 - slab });
                for row in 1..rows - 1 {
                    for offset in (1..columns - 1).map(|column| row * up + column * across) {
                        let (behind, here) = (from + offset, to + offset);
                        let sides = [behind - up, behind + up, behind - across, behind + across];
                        let arriving = (leaving[behind] + sides.map(|cell| leaving[cell]).iter().sum::<f32>()) / 5.0;
                        leaving[here] = arriving * clear[here];
                        open[here] += arriving / 6.0;
                    }
                }
            }
        }
        open
    }

    /// The blend of the eight inner cells round a place.
    #[inline]
    fn blend(&self, values: &[f32], place: Vec3) -> f32 {
        let ((first, share), strides) = (self.locate(place, 0.5), self.strides());
        let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
        let row = |start: u32| mix(values[start as usize], values[start as usize + 1], share.x);
        let slab = |start: u32| mix(row(start), row(start + strides.y), share.y);
        mix(slab(first), slab(first + strides.z), share.z)
    }
}

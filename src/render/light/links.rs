//! Who sees whom: bundles of parallel lines through the cells (Szirmay-Kalos, "Stochastic iteration for non-diffuse
//! global illumination"). Neighbours on a line see each other, and its ends see the ground and the sky.

use super::Patchwork;
use super::floor::Tiles;
use crate::maths::GOLDEN_ANGLE;
use crate::random::Key;
use crate::render::lanes::{Flattened, LANES, Points, Row, counting, gather, greatest, inside, least, wide};
use crate::render::scene::Scene;
use crate::render::vectors::Vectors;
use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::ops::Range;

/// A hit is 64 bits: from the top, its direction's lane, its line, its depth and the side that it meets.
const LINE_BITS: u32 = 20;
const DEPTH_BITS: u32 = 16;
pub const SIDE_BITS: u32 = 24;
/// How widely lines fan out towards the ground, in radii of their patch of sky.
const FAN: f32 = 2.2;
/// Hits that wait together to be dealt out to their directions.
const WAITING: usize = 1024;

/// The lines of one direction, end to end. Each runs upwards: a tile of the ground, the sides that face down along
/// it, then the sky. The two sides of anything are numbered 2n and 2n + 1, so `chain[i] ^ 1` and `chain[i + 1]` see each
/// other.
pub struct Bundle {
    pub direction: Vec3,
    pub chain: Vec<u32>,
}

/// Lines in `count` directions over the upper hemisphere, `pitch` metres apart.
pub fn bundles(scene: &Scene, patchwork: &Patchwork, tiles: &Tiles, count: usize, pitch: f32) -> Vec<Bundle> {
    let parts = super::parts(scene.geometry.pieces.len());
    let mut hits = vec![<[Vec<u64>; LANES]>::default(); parts.len()];
    let mut bundles = Vec::new();
    for first in (0..count).step_by(LANES) {
        let grids: [Lines; LANES] = std::array::from_fn(|lane| Lines::new(scene, first + lane, count, pitch));
        hits.par_iter_mut().zip(parts.clone()).for_each(|(hits, pieces)| {
            wide!(simd => Caster::new(simd, &grids, hits).pieces(scene, patchwork, pieces));
        });
        bundles.par_extend(grids.par_iter().enumerate().map_init(Sorter::default, |sorter, (lane, lines)| {
            let sorted = sorter.sort(hits.iter().map(|part| &part[lane][..]), lines.side * lines.side);
            let sky = 2 * (patchwork.count + Tiles::COUNT + first + lane) as u32;
            let first_tile = 2 * patchwork.count as u32;
            let chain = wide!(simd => lines.chain(simd, sorted, tiles, first_tile, sky));
            Bundle { direction: lines.axes[2], chain }
        }));
    }
    bundles
}

/// The least pitch at which the lines through a scene can still be numbered.
pub fn least_pitch(scene: &Scene) -> f32 {
    2.0 * scene.radius() / ((1 << (LINE_BITS / 2)) - 8) as f32
}

/// A square grid of parallel lines.
struct Lines {
    /// Across, down and along, of unit length.
    axes: [Vec3; 3],
    /// Where the first line starts.
    origin: Vec3,
    /// The metres in one step along each axis.
    steps: Vec3,
    /// Lines along the grid's side.
    side: usize,
    /// The radius of the patch of sky that the direction stands for.
    spread: f32,
}

impl Lines {
    fn new(scene: &Scene, index: usize, count: usize, pitch: f32) -> Self {
        let up = (index as f32 + 0.5) / count as f32;
        let level = Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * (1.0 - up * up).sqrt();
        let along = Vec3::new(level.x, up, level.y);
        let (across, down) = along.any_orthonormal_pair();
        // Lines keep their places in the world, so the light on a part stays still while the rest of the plant grows.
        let corner = |axis: Vec3, purpose: u64| {
            let shift = Key(index as u64).child(purpose).unit();
            axis * (((scene.centre().dot(axis) - scene.radius()) / pitch).floor() - shift) * pitch
        };
        let origin = corner(across, 0) + corner(down, 1) + along * (scene.centre().dot(along) - scene.radius());
        let steps = Vec3::new(pitch, pitch, 2.0 * scene.radius() / (1 << DEPTH_BITS) as f32);
        let (side, spread) = ((2.0 * scene.radius() / pitch) as usize + 4, (2.0 / count as f32).sqrt());
        Self { axes: [across, down, along], origin, steps, side, spread }
    }

    /// Joins hits, sorted by line and depth, to the ground and the sky.
    #[inline(always)]
    fn chain<S: Simd>(&self, simd: S, hits: &[u64], tiles: &Tiles, first_tile: u32, sky: u32) -> Vec<u32> {
        let lines = hits.array_windows().filter(|&&[a, b]| line(a) != line(b)).count() + 1;
        let (mut chain, mut starts) = (vec![sky; hits.len() + 2 * lines + 1], vec![(0, 0); lines + 1]);
        let (mut length, mut started, mut previous) = (0, 0, usize::MAX);
        for &hit in hits {
            // Written for every hit, and kept for a line's first: a branch here could not be foreseen.
            starts[started] = (length + 1, hit);
            let starts = usize::from(line(hit) != previous);
            (length, started, previous) = (length + 2 * starts + 1, started + starts, line(hit));
            chain[length - 1] = hit as u32 & ((1 << SIDE_BITS) - 1);
        }
        for (run, starts) in starts[..started].chunks(LANES).enumerate() {
            let [line, depth] = gather(simd, |lane| {
                let hit = starts[lane.min(starts.len() - 1)].1;
                [line(hit) as f32, f32::from((hit >> SIDE_BITS) as u16)]
            });
            let tiles = tiles.indices(self.feet(line, depth, run, tiles.height));
            for (&(at, _), tile) in starts.iter().zip(tiles.as_array()) {
                chain[at] = (first_tile + 2 * tile) ^ 1;
            }
        }
        chain
    }

    /// Where lines meet the ground. Below their lowest hit they fan out over all the directions that theirs stands for:
    /// otherwise the ground would show a separate shadow for each bundle.
    #[inline(always)]
    fn feet<S: Simd>(&self, line: f32x16<S>, depth: f32x16<S>, run: usize, height: f32) -> Vectors<S> {
        let [across, down, along] = self.axes;
        let row = ((line + 0.5) / self.side as f32).floor();
        let at = Vectors::new([line - row * self.side as f32, row, depth]) * self.steps;
        let lowest =
            Vectors::new([at.x; 3]) * across + Vectors::new([at.y; 3]) * down + Vectors::new([at.z; 3]) * along;
        let count = counting(line.simd) + (run % 64 * LANES) as f32;
        let (x, y) = (((count * 0.754_877_7).fract() - 0.5) * FAN, ((count * 0.569_840_3).fract() - 0.5) * FAN);
        let way = (Vectors::new([x; 3]) * across + Vectors::new([y; 3]) * down) * self.spread + along;
        lowest + self.origin - way * ((lowest.y + (self.origin.y - height)) / way.y.abs().max(0.01))
    }
}

fn line(hit: u64) -> usize {
    (hit >> (SIDE_BITS + DEPTH_BITS)) as usize & ((1 << LINE_BITS) - 1)
}

/// Finds where the lines of sixteen directions, one a lane, meet each facet.
struct Caster<'a, S: Simd> {
    simd: S,
    /// For x, y and depth, what a step along each axis of the world adds, and the value at the world's origin.
    axes: [(Points, Row); 3],
    side: f32,
    /// The high and low words of hits that have not been dealt out.
    waiting: [[u32; WAITING + LANES]; 2],
    count: usize,
    hits: &'a mut [Vec<u64>; LANES],
}

impl<'a, S: Simd> Caster<'a, S> {
    fn new(simd: S, grids: &[Lines; LANES], hits: &'a mut [Vec<u64>; LANES]) -> Self {
        let axes = [0, 1, 2].map(|axis| {
            let gradient = |lane: usize| grids[lane].axes[axis] / grids[lane].steps[axis];
            (Points::from_fn(gradient), Row::from_fn(|lane| -gradient(lane).dot(grids[lane].origin)))
        });
        hits.iter_mut().for_each(Vec::clear);
        Self { simd, axes, side: grids[0].side as f32, waiting: [[0; WAITING + LANES]; 2], count: 0, hits }
    }

    #[inline(always)]
    fn pieces(&mut self, scene: &Scene, patchwork: &Patchwork, pieces: Range<usize>) {
        for index in pieces {
            let pose = scene.geometry.pieces[index].pose;
            let (cells, first) = patchwork.of(index);
            let mirrored = u32::from(pose.matrix3.determinant() < 0.0);
            for &([a, b, c], cell) in &cells.facets {
                let corners = [pose.transform_point3(a), pose.transform_point3(b), pose.transform_point3(c)];
                let flat =
                    Flattened { x: self.along(0, corners), y: self.along(1, corners), z: self.along(2, corners) };
                self.facet(flat, 2 * (first as u32 + cell) + mirrored);
            }
        }
        self.deal();
    }

    #[inline(always)]
    fn along(&self, axis: usize, [a, b, c]: [Vec3; 3]) -> [f32x16<S>; 3] {
        let (simd, (gradient, start)) = (self.simd, &self.axes[axis]);
        let (gradient, start) = (gradient.load(simd), start.load(simd));
        [gradient.dot(a) + start, gradient.dot(b) + start, gradient.dot(c) + start]
    }

    /// `side` is the one that faces down the lines when the facet's corners turn clockwise about them.
    #[inline(always)]
    fn facet(&mut self, mut flat: Flattened<S>, side: u32) {
        let simd = self.simd;
        let (left, top) = (least(flat.x).ceil(), least(flat.y).ceil());
        for corner in 0..3 {
            flat.x[corner] -= left;
            flat.y[corner] -= top;
        }
        let (width, height) = (greatest(flat.x).floor() + 1.0, greatest(flat.y).floor() + 1.0);
        let area = flat.area();
        let lines = area.abs().simd_gt(0.0).select(width * height, f32x16::splat(simd, 0.0));
        let (edges, depth) = (flat.edges(area), flat.depth(area));
        let side = area.simd_gt(0.0).select(u32x16::splat(simd, side ^ 1), u32x16::splat(simd, side));
        let lanes = u32x16::from_fn(simd, |lane| (lane as u32) << LINE_BITS);
        let first = top * self.side + left;
        let (mut x, mut y) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for step in 0..lines.reduce_max() as u32 {
            let inside = inside(&edges, x, y).simd_gt(0.0) & lines.simd_gt(step as f32);
            let z = (depth[0] * x + depth[1] * y + depth[2]).max(0.0).min(((1 << DEPTH_BITS) - 1) as f32);
            let (z, line) = (z.to_int::<u32x16<S>>(), (first + y * self.side + x).to_int::<u32x16<S>>() | lanes);
            let high = line << (SIDE_BITS + DEPTH_BITS - 32) | z >> (32 - SIDE_BITS);
            high.compress(inside).store_slice(&mut self.waiting[0][self.count..][..LANES]);
            (z << SIDE_BITS | side).compress(inside).store_slice(&mut self.waiting[1][self.count..][..LANES]);
            self.count += inside.to_bitmask().count_ones() as usize;
            if self.count >= WAITING {
                self.deal();
            }
            let wraps = (x + 1.0).simd_ge(width);
            (x, y) = (wraps.select(f32x16::splat(simd, 0.0), x + 1.0), wraps.select(y + 1.0, y));
        }
    }

    #[inline(never)]
    fn deal(&mut self) {
        for (&high, &low) in self.waiting[0].iter().zip(&self.waiting[1]).take(self.count) {
            self.hits[(high >> 28) as usize].push(u64::from(high) << 32 | u64::from(low));
        }
        self.count = 0;
    }
}

/// A stable radix sort of hits by line and then depth.
#[derive(Default)]
struct Sorter {
    hits: [Vec<u64>; 2],
    starts: [Vec<u32>; 3],
}

impl Sorter {
    fn sort<'a>(&mut self, parts: impl Iterator<Item = &'a [u64]> + Clone, lines: usize) -> &[u64] {
        let fine = |hit: u64| usize::from((hit >> SIDE_BITS) as u8);
        let coarse = |hit: u64| usize::from((hit >> (SIDE_BITS + 8)) as u8);
        for (starts, bins) in self.starts.iter_mut().zip([256, 256, lines]) {
            starts.clear();
            starts.resize(bins, 0);
        }
        let ([by_fine, by_coarse, by_line], [first, second]) = (&mut self.starts, &mut self.hits);
        parts.clone().flatten().for_each(|&hit| {
            by_fine[fine(hit)] += 1;
            by_coarse[coarse(hit)] += 1;
            by_line[line(hit)] += 1;
        });
        let count = parts.clone().map(<[u64]>::len).sum();
        first.resize(count, 0);
        second.resize(count, 0);
        scatter(parts.flatten(), by_fine, fine, first);
        scatter(first.iter(), by_coarse, coarse, second);
        scatter(second.iter(), by_line, line, first);
        first
    }
}

/// Moves hits to their bins, given how many each bin has.
fn scatter<'a>(hits: impl Iterator<Item = &'a u64>, counts: &mut [u32], bin: impl Fn(u64) -> usize, out: &mut [u64]) {
    counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    hits.for_each(|&hit| {
        let next = &mut counts[bin(hit)];
        out[*next as usize] = hit;
        *next += 1;
    });
}

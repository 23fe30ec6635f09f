//! Light passed along the links until it settles. A side receives the mean of what its links bring.

use super::Patchwork;
use super::cells::{Cell, PROBES, Sides, facing};
use super::floor::Tiles;
use super::links::Bundle;
use super::shadow::Shadow;
use super::sky::Sky;
use crate::render::lanes::{LANES, wide};
use crate::render::map::Map;
use crate::render::scene::Scene;
use fearless_simd::{f32x4, f32x8, i32x4, i32x8, prelude::*};
use glam::{Affine3A, IVec4, Vec3, Vec3A, Vec4};
use rayon::prelude::*;
use std::ops::Range;

/// Light travels as whole numbers, whose sum is the same in any order. This is a light of 1.
const UNIT: f32 = 2048.0;
/// Early passes take every third direction in turn, which the golden angle spreads well.
const STRIDE: usize = 3;
/// The last passes take every direction.
const FULL_PASSES: usize = 2;
/// A side starts at the sky's light times its colour squared, and times this if that colour is dark. Red settles last, and
/// this is near where it ends in a flower.
const START: f32 = 0.7;
/// How many links a side's neighbourhood counts for.
const NEIGHBOURS: f32 = 1.0;
/// Neighbourhoods along the scene's longest side.
const DISTRICTS: f32 = 24.0;
/// Cells that a thread takes at once.
const SHARE: usize = 2048;

/// [`Sides`] in [`UNIT`]s, where each link counts one.
type Packet = [i32; 8];

/// A cell of one piece.
#[derive(Clone, Copy)]
struct Placed<'a> {
    cell: &'a Cell,
    /// The share of the sun on its front and back.
    sun: [f32; 2],
    /// Twice the number of its neighbourhood, which is the cells near it that lie the same way; plus 1 if it lies there
    /// back to front.
    district: u32,
}

/// The light on its way to settling.
pub struct Bounces<'a> {
    placed: Vec<Placed<'a>>,
    sky: &'a Sky,
    tiles: &'a Tiles,
    sunlit_tiles: Vec<f32>,
    /// What leaves each cell, then each tile, then each direction's sky.
    leaving: Vec<Packet>,
    /// What arrives at each, summed apart by each thread.
    sums: Vec<Vec<Packet>>,
    /// The mean light arriving at each cell, direct sun apart.
    pub arriving: Vec<Sides>,
    /// The same for the tiles.
    pub ground: Map<3>,
}

impl<'a> Bounces<'a> {
    pub fn new(scene: &Scene, patchwork: &'a Patchwork, shadow: &Shadow, sky: &'a Sky, tiles: &'a Tiles) -> Self {
        let parts = super::parts(scene.geometry.pieces.len()).into_par_iter();
        let parts = parts.map(|pieces| wide!(simd => place(simd, scene, patchwork, shadow, pieces)));
        let placed = parts
            .reduce_with(|mut all, more| {
                all.extend(more);
                all
            })
            .unwrap_or_default();
        let level = sky.open().element_sum() / 3.0;
        let start = |Placed { cell, .. }: &Placed| -> Sides {
            let bounced = |colour: f32| colour * colour * (START + (1.0 - START) * colour) * level;
            let colour = Vec3::from_slice(&cell.reflects) + Vec3::from_slice(&cell.transmits);
            bytemuck::cast([colour.map(bounced).extend(1.0).to_array(); 2])
        };
        let ground = tiles.ambient(std::iter::repeat(Vec4::ZERO), 1.0, sky);
        let arriving = placed.par_iter().map(start).collect();
        let sunlit_tiles = wide!(simd => tiles.sunlit(simd, shadow));
        Self { placed, sky, tiles, sunlit_tiles, leaving: Vec::new(), sums: Vec::new(), arriving, ground }
    }

    /// Runs the passes over lines that are `pitch` metres apart.
    pub fn settle(&mut self, bundles: &[Bundle], pitch: f32, passes: usize) {
        let (cells, count) = (self.placed.len(), self.placed.len() + Tiles::COUNT + bundles.len());
        self.leaving = vec![Packet::default(); count];
        for (leaving, bundle) in self.leaving[cells + Tiles::COUNT..].iter_mut().zip(bundles) {
            *leaving = pack(self.sky.towards(bundle.direction.y));
        }
        self.sums = (0..rayon::current_num_threads().min(8)).map(|_| vec![Packet::default(); count]).collect();
        self.update(None);
        for pass in 0..passes {
            let stride = if pass + FULL_PASSES < passes { STRIDE } else { 1 };
            let taken: Vec<&Bundle> = bundles.iter().skip(pass % stride).step_by(stride).collect();
            self.carry(&taken);
            let density = taken.iter().map(|bundle| bundle.direction.y).sum::<f32>() / (pitch * pitch);
            let arrived = |index: usize| {
                let sums = self.sums.iter().map(|sums| IVec4::from_slice(&sums[index]));
                sums.fold(IVec4::ZERO, IVec4::wrapping_add).as_vec4() / UNIT
            };
            self.ground = self.tiles.ambient((cells..).map(arrived), density, self.sky);
            let districts = (pass == 1 || pass + 1 == passes).then(|| wide!(simd => self.districts(simd)));
            self.update(districts.as_deref());
        }
    }

    fn carry(&mut self, bundles: &[&Bundle]) {
        let (leaving, threads) = (bytemuck::cast_slice(&self.leaving), self.sums.len());
        self.sums.par_iter_mut().enumerate().for_each(|(thread, sums)| {
            sums.fill(Packet::default());
            for Bundle { chain, .. } in bundles {
                let cut = |thread: usize| thread * (chain.len() - 1) / threads;
                let (part, sums) = (&chain[cut(thread)..=cut(thread + 1)], bytemuck::cast_slice_mut(sums));
                wide!(simd => exchange(simd, part, leaving, sums));
            }
        });
    }

    /// The sum of what arrives in each neighbourhood.
    #[inline(always)]
    fn districts<S: Simd>(&self, simd: S) -> Vec<Sides> {
        let count = self.placed.iter().map(|placed| placed.district as usize / 2).max().unwrap_or(0) + 1;
        let mut districts = vec![Sides::default(); count];
        for (index, placed) in self.placed.iter().enumerate() {
            let district = &mut districts[placed.district as usize / 2];
            (turned(arrived(simd, &self.sums, index), placed.district) + f32x8::load_array_ref(simd, district))
                .store_array(district);
        }
        districts
    }

    /// Takes in what has arrived, and works out what leaves.
    fn update(&mut self, districts: Option<&[Sides]>) {
        let (cells, tiles) = self.leaving.split_at_mut(self.placed.len());
        let (sums, sunlight) = (&self.sums[..], self.sky.sunlight.extend(0.0).to_array());
        let shares = (self.placed.par_chunks(SHARE), self.arriving.par_chunks_mut(SHARE), cells.par_chunks_mut(SHARE));
        shares.into_par_iter().enumerate().for_each(|(share, (placed, arriving, leaving))| {
            wide!(simd => {
                let sunlight = f32x4::load_array(simd, sunlight);
                for (index, (placed, (arriving, leaving))) in (share * SHARE..).zip(placed.iter().zip(arriving.iter_mut().zip(leaving))) {
                    let light = placed.receive(arrived(simd, sums, index), arriving, districts);
                    let light = light + (sunlight * placed.sun[0]).combine(sunlight * placed.sun[1]);
                    let out = light * f32x8::load_array_ref(simd, &placed.cell.reflects)
                        + turned(light, 1) * f32x8::load_array_ref(simd, &placed.cell.transmits);
                    (out * UNIT + 0.5).to_int::<i32x8<_>>().store_array(leaving);
                }
            });
        });
        tiles[..Tiles::COUNT].fill(pack(self.sky.below()));
        if let Some(colour) = self.sky.ground {
            for ((tile, &ambient), sunlit) in tiles.iter_mut().zip(&self.ground.texels).zip(&self.sunlit_tiles) {
                *tile = pack(colour * (Vec3::from(ambient).max(Vec3::ZERO) + self.sky.level_sun() * sunlit));
            }
        }
    }
}

impl Placed<'_> {
    /// The mean of a `sum`, which it keeps. A side with few links leans on its neighbourhood, or else on what it had.
    #[inline(always)]
    fn receive<S: Simd>(&self, sum: f32x8<S>, arriving: &mut Sides, districts: Option<&[Sides]>) -> f32x8<S> {
        let mut guess = f32x8::load_array_ref(sum.simd, arriving);
        if let Some(districts) = districts {
            let district = f32x8::load_array_ref(sum.simd, &districts[self.district as usize / 2]);
            guess = mean(guess * 0.1 + turned(district, self.district));
        }
        let light = mean(sum + guess * NEIGHBOURS);
        light.store_array(arriving);
        light
    }
}

/// The cells of some pieces, with their sun.
#[inline(always)]
fn place<'a, S: Simd>(
    simd: S,
    scene: &Scene,
    patchwork: &'a Patchwork,
    shadow: &Shadow,
    pieces: Range<usize>,
) -> Vec<Placed<'a>> {
    let [low, high] = scene.bounds;
    let scale = DISTRICTS / (high - low).max_element().max(1e-6);
    let last = ((high - low) * scale).as_uvec3();
    let mut placed = Vec::with_capacity(pieces.clone().map(|piece| patchwork.of(piece).0.cells.len()).sum());
    for index in pieces {
        let (pose, (cells, _)) = (&scene.geometry.pieces[index].pose, patchwork.of(index));
        let (x, y, z, sign) = (pose.x_axis, pose.y_axis, pose.z_axis, pose.matrix3.determinant().signum());
        let turn = Affine3A::from_cols(y.cross(z) * sign, z.cross(x) * sign, x.cross(y) * sign, Vec3A::ZERO);
        for ([points, normals], cells) in cells.probes.iter().zip(cells.cells.chunks(LANES / PROBES)) {
            let (points, normals) = (points.load(simd).transform(pose), normals.load(simd).transform(&turn).unit());
            let cosines = normals.dot(shadow.sun / PROBES as f32);
            let cosines = shadow.reaches(shadow.lifted(points, normals)).select(cosines, cosines * 0.0);
            let (front, back) = (cosines.max(0.0), (-cosines).max(0.0));
            for (lane, cell) in (0..).step_by(PROBES).zip(cells) {
                let sun = [&front, &back].map(|side| side.as_slice()[lane..lane + PROBES].iter().sum());
                let cube = ((points.get(lane + 1) - low) * scale).as_uvec3().min(last);
                let way = facing(normals.get(lane + 1) + normals.get(lane + 2)) as u32;
                placed.push(Placed {
                    cell,
                    sun,
                    district: ((cube.z * (last.y + 1) + cube.y) * (last.x + 1) + cube.x) * 6 + way,
                });
            }
        }
    }
    placed
}

#[inline(always)]
fn exchange<S: Simd>(simd: S, chain: &[u32], leaving: &[[i32; 4]], sums: &mut [[i32; 4]]) {
    let sums = &mut sums[..leaving.len()];
    for &[lower, upper] in chain.array_windows() {
        let (lower, upper) = (lower as usize ^ 1, upper as usize);
        for (to, from) in [(lower, upper), (upper, lower)] {
            (i32x4::load_array(simd, sums[to]) + i32x4::load_array(simd, leaving[from])).store_array(&mut sums[to]);
        }
    }
}

/// The sum of what has arrived at a cell, over all threads.
#[inline(always)]
fn arrived<S: Simd>(simd: S, sums: &[Vec<Packet>], index: usize) -> f32x8<S> {
    let mut total = i32x8::splat(simd, 0);
    for sums in sums {
        total += i32x8::load_array_ref(simd, &sums[index]);
    }
    total.to_float::<f32x8<S>>() * (1.0 / UNIT)
}

/// Each side divided by its count.
#[inline(always)]
fn mean<S: Simd>(sides: f32x8<S>) -> f32x8<S> {
    sides / f32x4::splat(sides.simd, sides[3]).combine(f32x4::splat(sides.simd, sides[7]))
}

/// Front and back exchanged, if `times` is odd.
#[inline(always)]
fn turned<S: Simd>(sides: f32x8<S>, times: u32) -> f32x8<S> {
    std::hint::select_unpredictable(times % 2 == 1, sides.rotate_elements_left::<4>(), sides)
}

fn pack(light: Vec3) -> Packet {
    bytemuck::cast([(light.extend(1.0) * UNIT + 0.5).as_ivec4().to_array(); 2])
}

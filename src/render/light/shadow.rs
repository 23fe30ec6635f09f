//! Direct sun: a map of what it reaches first, read with a penumbra (Fernando, "Percentage-closer soft shadows").

use super::sky::{Sky, sunflower};
use crate::maths::GOLDEN_ANGLE;
use crate::render::lanes::{LANES, Row, look_up, within};
use crate::render::raster::{Projection, Raster, TILE, Tile};
use crate::render::scene::Scene;
use crate::render::vectors::Vectors;
use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use glam::{Affine3A, Mat3, Mat4, UVec2, Vec2, Vec3};
use rayon::prelude::*;

/// Texels along a block's side.
const BLOCK: u32 = 4;
/// Texels along the side of a patch of the roof.
const PATCH: u32 = 16;
/// The most texels along the map's side.
const SIDE: f32 = 4096.0;
/// How far a point is lifted off its surface, and then towards the sun, in texels, so as not to shade itself.
const LIFT: [f32; 2] = [0.5, 0.5];
/// The least radius of a penumbra, in texels. It hides their squares.
const SHARPEST: f32 = 0.8;
/// How steeply a blocker must rise over a point to count, as a share of the sun's own cone: in the search, and after it.
const CONES: [f32; 2] = [0.5, 0.12];
/// The taps that look for blockers, and those that measure the shade.
const TAPS: [usize; 2] = [8, 12];

/// How sixteen pixels turn their taps. Near neighbours differ most (Roberts's R2 sequence).
#[derive(Clone, Copy)]
pub struct Turns<S: Simd> {
    cosine: f32x16<S>,
    sine: f32x16<S>,
}

impl<S: Simd> Turns<S> {
    #[inline(always)]
    pub fn new(x: f32x16<S>, y: f32x16<S>) -> Self {
        // A point that goes round a square, brought onto the circle.
        let lap = x * 0.754_877_7 + y * 0.569_840_3;
        let wave = |lap: f32x16<S>| (lap - lap.floor() - 0.5).abs() - 0.25;
        let (cosine, sine) = (wave(lap), wave(lap + 0.25));
        let scale = 1.0 / (cosine * cosine + sine * sine).sqrt();
        Self { cosine: cosine * scale, sine: sine * scale }
    }
}

/// The scene as the sun sees it.
pub struct Shadow {
    /// From the world to texels, with z towards the sun and positive at every blocker.
    pub to_map: Affine3A,
    pub sun: Vec3,
    softness: f32,
    /// A texel's width in metres.
    texel: f32,
    /// Texels across and down.
    pub size: UVec2,
    heights: Vec<[f32; LANES]>,
    /// For each patch, the highest blocker whose penumbra can reach it.
    roof: Vec<f32>,
    /// Offsets in the unit disc, with their lengths: the search crowds to the middle, and the filter is even.
    search: [Vec3; TAPS[0]],
    filter: [Vec3; TAPS[1]],
}

impl Shadow {
    pub fn new(scene: &Scene, sky: &Sky, texel: f32) -> Self {
        let (x, y) = sky.sun.any_orthonormal_pair();
        let [left, top, back, right, bottom] = scene.reach([-x, -y, -sky.sun, x, y]);
        // There is room at the rim for the widest penumbra on the ground.
        let throw = ((scene.bounds[1].y - scene.floor()) / sky.sun.y.max(1e-3)).min(16.0 * scene.radius());
        let margin = throw.max(scene.radius()) * sky.softness;
        let span = Vec2::new(left + right, top + bottom) + 2.0 * margin;
        let texel = texel.max(span.max_element() / SIDE);
        let size = ((span / texel).as_uvec2() / PATCH + 2) * PATCH;
        // Texels keep their places in the world, so a shadow stays still while the rest of the plant grows.
        let corner = (Vec3::new(left + margin, top + margin, back) / texel).floor() + (PATCH / 2) as f32;
        let to_map = Affine3A::from_mat3_translation(Mat3::from_cols(x, y, sky.sun).transpose() / texel, corner);
        let heights = draw(scene, to_map, size / BLOCK);
        let roof = roof(&heights, size, sky.softness, (2.0 * scene.radius()).max(throw) / texel);
        let search = std::array::from_fn(|tap| {
            let radius = libm::powf(tap as f32 / (TAPS[0] - 1) as f32, 1.6);
            (Vec2::from_angle(tap as f32 * GOLDEN_ANGLE) * radius).extend(radius)
        });
        let filter = std::array::from_fn(|tap| sunflower(tap, TAPS[1])).map(|tap| tap.extend(tap.length()));
        Self { to_map, sun: sky.sun, softness: sky.softness, texel, size, heights, roof, search, filter }
    }

    /// Points of surfaces on the map, lifted clear of them.
    #[inline(always)]
    pub fn lifted<S: Simd>(&self, points: Vectors<S>, normals: Vectors<S>) -> Vectors<S> {
        let lift = f32x16::splat(points.x.simd, LIFT[0] * self.texel).copysign(normals.dot(self.sun));
        (points + normals * lift).transform(&self.to_map) + Vec3::Z * LIFT[1]
    }

    /// Whether the middle of the sun reaches places on the map.
    #[inline(always)]
    pub fn reaches<S: Simd>(&self, places: Vectors<S>) -> mask32x16<S> {
        self.heights(places.x, places.y).simd_le(places.z.max(0.0))
    }

    /// The share of the sun that reaches places on the map.
    #[inline(always)]
    pub fn share<S: Simd>(&self, places: Vectors<S>, turns: Turns<S>) -> f32x16<S> {
        let simd = places.x.simd;
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let (x, y) = self.texels(places.x, places.y);
        let patch = (y >> PATCH.ilog2()) * (self.size.x / PATCH) as i32 + (x >> PATCH.ilog2());
        let headroom = look_up(simd, &self.roof, patch) - places.z;
        if headroom.simd_le((-places.z).max(0.0)).all_true() {
            return one;
        }
        // A blocker counts only inside a cone towards the sun, so a slope does not shade itself.
        let (mut blockers, mut distance) = (zero, zero);
        for &tap in &self.search {
            let heights = self.tap(places, turns, tap, headroom * self.softness);
            let blocks = heights.simd_gt((headroom.max(0.0) * (CONES[0] * tap.z) + places.z).max(0.0));
            blockers += blocks.select(one, zero);
            distance += blocks.select(heights - places.z, zero);
        }
        if blockers.simd_eq(0.0).all_true() {
            return one;
        }
        let distance = distance / blockers.max(1.0);
        let (radius, cone) = ((distance * self.softness).max(SHARPEST), (distance * CONES[1]).max(2.5));
        let mut clear = zero;
        for &tap in &self.filter {
            clear += self.tap(places, turns, tap, radius).simd_le((cone * tap.z + places.z).max(0.0)).select(one, zero);
        }
        blockers.simd_eq(0.0).select(one, clear / TAPS[1] as f32)
    }

    #[inline(always)]
    fn tap<S: Simd>(&self, places: Vectors<S>, turns: Turns<S>, tap: Vec3, radius: f32x16<S>) -> f32x16<S> {
        let (cosine, sine) = (turns.cosine * radius, turns.sine * radius);
        self.heights(places.x + cosine * tap.x - sine * tap.y, places.y + sine * tap.x + cosine * tap.y)
    }

    #[inline(always)]
    fn texels<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> (i32x16<S>, i32x16<S>) {
        let last = (self.size - 1).as_vec2();
        (within(x, 0.0, last.x).to_int(), within(y, 0.0, last.y).to_int())
    }

    #[inline(always)]
    fn heights<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
        let (simd, (x, y)) = (x.simd, self.texels(x, y));
        let index = (((y >> 2) * (self.size.x / BLOCK) as i32 + (x >> 2)) << 4) + ((y & 3) << 2) + (x & 3);
        look_up(simd, self.heights.as_flattened(), index)
    }
}

fn draw(scene: &Scene, to_map: Affine3A, blocks: UVec2) -> Vec<[f32; LANES]> {
    let matrix = Mat4::from_scale(Vec3::new(1.0 / BLOCK as f32, 1.0 / BLOCK as f32, 1.0)) * Mat4::from(to_map);
    let samples =
        [1, BLOCK].map(|step| Row::from_fn(|lane| ((lane as u32 / step % BLOCK) as f32 + 0.5) / BLOCK as f32));
    let raster = Raster::new(scene, Projection { matrix, near: 0.0, blocks, ground: Vec3::ZERO }, |_| true);
    let mut heights = vec![[0.0; LANES]; blocks.element_product() as usize];
    let bands = heights.par_chunks_mut((blocks.x * TILE.y) as usize).enumerate();
    bands.for_each_init(Tile::default, |tile, (row, band)| {
        for column in 0..blocks.x.div_ceil(TILE.x) {
            if raster.draw(UVec2::new(column, row as u32), &samples, tile) {
                for (to, from) in band.chunks_mut(blocks.x as usize).zip(tile.depth.chunks(TILE.x as usize)) {
                    to[(column * TILE.x) as usize..].iter_mut().zip(from).for_each(|(to, from)| *to = from.0);
                }
            }
        }
    });
    heights
}

/// `throw` is the furthest that a shadow falls, in texels.
fn roof(heights: &[[f32; LANES]], size: UVec2, softness: f32, throw: f32) -> Vec<f32> {
    let (patches, blocks) = (size / PATCH, size.x / BLOCK);
    let mut texels = vec![0.0f32; patches.element_product() as usize];
    for (index, block) in (0..).zip(heights) {
        let patch = UVec2::new(index % blocks, index / blocks) / (PATCH / BLOCK);
        let peak = &mut texels[(patch.y * patches.x + patch.x) as usize];
        // Heights are never negative, so their bits are in their order.
        *peak = f32::from_bits(block.iter().fold(peak.to_bits(), |peak, height| peak.max(height.to_bits())));
    }
    let reach = (0.5 * throw * softness / PATCH as f32) as usize + 1;
    for (count, step) in [(patches.x as usize, 1), (patches.y as usize, patches.x as usize)] {
        let highest = |index: usize| {
            let here = index / step % count;
            let near = here.saturating_sub(reach)..count.min(here + reach + 1);
            near.map(|other| texels[index - here * step + other * step]).fold(0.0, f32::max)
        };
        texels = (0..texels.len()).map(highest).collect();
    }
    texels
}

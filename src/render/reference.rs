//! A plain path tracer on the same surfaces, sky and film. It is slow, and the fast method is measured against it.

use super::backdrop::Backdrop;
use super::lanes::{LANES, gather, wide};
use super::light::{GroundLight, Sky};
use super::scene::Scene;
use super::surface::{Hit, Surfaces};
use super::vectors::Vectors;
use super::view::View;
use crate::frame::colour;
use crate::random::Key;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3, Vec4};
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh_from_tris};
use obvhs::ray::{Ray, RayHit};
use obvhs::{BvhBuildParams, rt_triangle::RtTriangle, triangle::Triangle};
use rayon::prelude::*;
use std::f32::consts::TAU;

/// A pixel takes paths in rounds of this many, until its noise is low enough or the rounds run out.
const ROUND: usize = 64;
const ROUNDS: usize = 48;
/// Fewer rounds than this could agree by chance.
const LEAST_ROUNDS: usize = 4;
/// The deviation that a pixel is allowed, as a share of white in sRGB: 45 dB.
const NOISE: f32 = 0.0056;
const BOUNCES: usize = 256;
/// How far a ray starts from its surface, in radii of the scene.
const LIFT: f32 = 2e-5;

/// A scene that rays can be sent through.
pub struct Tracer<'a> {
    scene: &'a Scene,
    sky: &'a Sky,
    bvh: CwBvh,
    /// In the tree's order.
    triangles: Vec<(RtTriangle, Hit)>,
}

/// A point of the plant or the ground, as a ray finds it. Both normals face the ray.
struct Point {
    position: Vec3,
    flat: Vec3,
    normal: Vec3,
    /// The shares of the mean light on this side and on the other, and of the sun, that go back along the ray.
    near: Vec3,
    far: Vec3,
    sunny: Vec3,
    on_plant: bool,
}

/// The sums of a pixel's paths, each with its count in w.
#[derive(Clone, Copy, Default)]
struct Sums {
    plant: Vec4,
    /// The light on the ground, sun apart.
    ground: Vec4,
    sunlit: f32,
    paths: f32,
}

impl<'a> Tracer<'a> {
    pub fn new(scene: &'a Scene, sky: &'a Sky) -> Self {
        let (mut shapes, mut names) = (Vec::new(), Vec::new());
        for (index, piece) in (0..).zip(&scene.geometry.pieces) {
            let vertices = &scene.geometry.meshes[piece.mesh as usize].vertices;
            for (triangle, corners) in scene.packed[piece.mesh as usize].triangles.iter().enumerate() {
                let [v0, v1, v2] = corners.map(|at| piece.pose.transform_point3(vertices[at as usize].position).into());
                shapes.push(Triangle { v0, v1, v2 });
                names.push(Hit { piece: index, triangle: triangle as u32 });
            }
        }
        let bvh = build_cwbvh_from_tris(&shapes, BvhBuildParams::medium_build(), &mut Default::default());
        let ordered = bvh.primitive_indices.iter().map(|&index| (shapes[index as usize], names[index as usize]));
        let triangles = ordered.map(|(Triangle { v0, v1, v2 }, name)| (RtTriangle::new(v0, v1, v2), name));
        Self { scene, sky, triangles: triangles.collect(), bvh }
    }

    /// The picture's colours. Only every `step`th pixel each way is traced, and it fills the square that it starts. Each
    /// step has noise of its own, so two of them show how much there is.
    pub fn colours(&self, view: &View, backdrop: &Backdrop, step: usize) -> Vec<[u8; 4]> {
        let (width, key) = (view.size.x as usize, Key::seed(step as u64));
        let mut colours = vec![[0; 4]; view.size.element_product() as usize];
        colours.par_chunks_mut(width * step).enumerate().for_each(|(band, rows)| {
            for (run, pixels) in rows[..width].chunks_mut(LANES * step).enumerate() {
                let corner = |lane: usize| Vec2::new((run * LANES + lane) as f32, band as f32) * step as f32;
                let mut sums = [Sums::default(); LANES];
                for (lane, sums) in sums[..pixels.len().div_ceil(step)].iter_mut().enumerate() {
                    *sums = self.pixel(view, corner(lane), key.child((band * width + run * LANES + lane) as u64));
                }
                let developed = wide!(simd => self.develop(simd, view, backdrop, corner, &sums));
                pixels.chunks_mut(step).zip(developed).for_each(|(square, colour)| square.fill(colour));
            }
            (width..rows.len()).step_by(width).for_each(|row| rows.copy_within(..width, row));
        });
        colours
    }

    #[inline(always)]
    fn develop<S: Simd>(
        &self,
        simd: S,
        view: &View,
        backdrop: &Backdrop,
        corner: impl Fn(usize) -> Vec2,
        sums: &[Sums],
    ) -> [[u8; 4]; LANES] {
        let mean = |sum: Vec4, otherwise: Vec3| if sum.w > 0.0 { sum.truncate() / sum.w } else { otherwise };
        let plant = Vectors::new(gather(simd, |lane| mean(sums[lane].plant, Vec3::ZERO).into()));
        let ambient = Vectors::new(gather(simd, |lane| mean(sums[lane].ground, self.sky.open()).into()));
        let [cover, sunlit] = gather(simd, |lane| {
            let Sums { plant, ground, sunlit, paths } = sums[lane];
            [plant.w / paths.max(1.0), if ground.w > 0.0 { sunlit / ground.w } else { 1.0 }]
        });
        let [x, y] = gather(simd, |lane| (corner(lane) + 0.5).into());
        backdrop.at(&view.rays(x, y), GroundLight { ambient, sunlit }).behind(plant, cover).develop()
    }

    fn pixel(&self, view: &View, corner: Vec2, key: Key) -> Sums {
        let (mut sums, mut moments) = (Sums::default(), [Vec3::ZERO; 2]);
        for round in 0..ROUNDS {
            let before = sums;
            for path in round * ROUND..(round + 1) * ROUND {
                self.path(view, corner, &mut Dice { pixel: key, path, thrown: 0 }, &mut sums);
            }
            // Rounds are independent, so their spread measures the noise.
            let ground =
                (sums.ground - before.ground).truncate() + self.sky.level_sun() * (sums.sunlit - before.sunlit);
            let light =
                ((sums.plant - before.plant).truncate() + ground * self.sky.ground.unwrap_or_default()) / ROUND as f32;
            let shown = colour::encode(light) / 255.0;
            moments = [moments[0] + shown, moments[1] + shown * shown];
            let rounds = (round + 1) as f32;
            let variance =
                (moments[1] - moments[0] * moments[0] / rounds).element_sum() / (3.0 * rounds * (rounds - 1.0));
            if round + 1 >= if sums.plant.w > 0.0 { LEAST_ROUNDS } else { 2 } && variance < NOISE * NOISE {
                break;
            }
        }
        sums
    }

    fn path(&self, view: &View, corner: Vec2, dice: &mut Dice, sums: &mut Sums) {
        let (ray, sun) = (view.ray(corner + dice.pair()), self.sun(dice));
        sums.paths += 1.0;
        match self.meet(view.eye + ray * view.near, ray.normalize(), sun, view.floor.is_some(), true) {
            Some(point) if point.on_plant => {
                sums.plant += (self.direct(&point, sun) + self.follow(point, dice)).extend(1.0);
            }
            Some(point) => {
                sums.sunlit += f32::from(self.sees(&point, sun));
                sums.ground += self.follow(Point { near: Vec3::ONE, ..point }, dice).extend(1.0);
            }
            None => {}
        }
    }

    /// The light that a point sends back, apart from the sun that falls straight on it.
    fn follow(&self, mut point: Point, dice: &mut Dice) -> Vec3 {
        let (mut light, mut weight) = (Vec3::ZERO, Vec3::ONE);
        for _ in 0..BOUNCES {
            let Point { near, far, .. } = point;
            let (through, fate) = (far.element_sum() / (near + far).element_sum().max(1e-9), dice.pair());
            let (side, share) = if fate.x < through { (-1.0, far / through) } else { (1.0, near / (1.0 - through)) };
            // Russian roulette: a dim path goes on less often, and counts for more when it does.
            let chance = ((weight * share).max_element() * 8.0).min(1.0);
            if fate.y >= chance {
                break;
            }
            weight *= share / chance;
            let (flat, direction) = (point.flat * side, cosine_weighted(point.normal * side, dice.pair()));
            let direction = if direction.dot(flat) < 0.0 { direction.reflect(flat) } else { direction };
            let (origin, sun) = (point.position + flat * (LIFT * self.scene.radius()), self.sun(dice));
            match self.meet(origin, direction, sun, true, false) {
                Some(next) => point = next,
                None => return light + weight * self.sky.towards(direction.y),
            }
            light += weight * self.direct(&point, sun);
        }
        light
    }

    /// The way to a point of the sun's disc.
    fn sun(&self, dice: &mut Dice) -> Vec3 {
        cosine_weighted(self.sky.sun, dice.pair() * Vec2::new(1.0, self.sky.softness * self.sky.softness))
    }

    fn direct(&self, point: &Point, sun: Vec3) -> Vec3 {
        let light = point.sunny * self.sky.sunlight;
        if light != Vec3::ZERO && self.sees(point, sun) { light } else { Vec3::ZERO }
    }

    fn sees(&self, point: &Point, sun: Vec3) -> bool {
        let origin = point.position + point.flat * (LIFT * self.scene.radius()).copysign(point.flat.dot(sun));
        let ray = Ray::new_inf(origin.into(), sun.into());
        self.bvh.ray_traverse_miss(ray, |ray, index| self.triangles[index].0.intersect(ray))
    }

    /// What a ray meets first, unless that is the sky. Only the camera sees gloss.
    fn meet(&self, origin: Vec3, direction: Vec3, sun: Vec3, grounded: bool, glossy: bool) -> Option<Point> {
        let ground = self.sky.ground.filter(|_| grounded && direction.y < -1e-6);
        let floor = self.scene.floor() - LIFT * self.scene.radius();
        let far = if ground.is_some() { ((floor - origin.y) / direction.y).max(0.0) } else { f32::MAX };
        let (ray, mut hit) = (Ray::new(origin.into(), direction.into(), 0.0, far), RayHit::none());
        if self.bvh.ray_traverse(ray, &mut hit, |ray, index| self.triangles[index].0.intersect(ray)) {
            let hit = self.triangles[hit.primitive_id as usize].1;
            return Some(wide!(simd => self.on_plant(simd, hit, [origin, direction, sun], glossy)));
        }
        let (position, up) = ((origin + direction * far).with_y(floor), Vec3::Y);
        let sunny = ground? * self.sky.sun.y;
        Some(Point { position, flat: up, normal: up, near: ground?, far: Vec3::ZERO, sunny, on_plant: false })
    }

    #[inline(always)]
    fn on_plant<S: Simd>(&self, simd: S, hit: Hit, [origin, direction, sun]: [Vec3; 3], glossy: bool) -> Point {
        let surfaces = Surfaces::new(simd, self.scene, &[hit], origin, Vectors::splat(simd, direction));
        let (surfaces, eye) = (if glossy { surfaces } else { surfaces.matt() }, Vectors::splat(simd, -direction));
        let ([near, far], sunny) = (surfaces.under_sky(eye), surfaces.under_sun(eye, sun).get(0));
        let [position, flat, normal] = [surfaces.position.get(0), surfaces.flat.get(0), surfaces.normal.get(0)];
        Point { position, flat, normal, near: near.get(0), far: far.get(0), sunny, on_plant: true }
    }
}

/// A direction about `axis`, more often near it, from a point of the unit square (Malley's method).
fn cosine_weighted(axis: Vec3, square: Vec2) -> Vec3 {
    let ((x, y), disc) = (axis.any_orthonormal_pair(), Vec2::from_angle(TAU * square.x) * square.y.sqrt());
    x * disc.x + y * disc.y + axis * (1.0 - square.y).sqrt()
}

/// The random numbers of one path. Over a round, each throw falls once on every point of a scrambled Hammersley set.
struct Dice {
    pixel: Key,
    path: usize,
    thrown: u64,
}

impl Dice {
    fn pair(&mut self) -> Vec2 {
        self.thrown += 1;
        let key = self.pixel.child(self.thrown).child((self.path / ROUND) as u64);
        // Each throw takes the points in its own order, so that throws do not move together.
        let [a, b, c, d] = [0, 8, 16, 24].map(|shift| (key.0 >> shift) as usize % ROUND);
        let mixed = (self.path ^ a) * (b | 1) % ROUND;
        let point = (mixed ^ mixed >> 3) * (c | 1) % ROUND;
        let mirrored = point.reverse_bits() >> (usize::BITS - ROUND.ilog2());
        let within = Vec2::new(key.child(0).unit(), key.child(1).unit());
        (Vec2::new(point as f32, (mirrored ^ d) as f32) + within) / ROUND as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_of_throws_covers_the_square_evenly() {
        for thrown in 0..8 {
            let mut counts = [0; 16];
            for path in ROUND..2 * ROUND {
                let cell = (Dice { pixel: Key(5), path, thrown }.pair() * 4.0).as_uvec2();
                counts[(cell.y * 4 + cell.x) as usize] += 1;
            }
            assert_eq!(counts, [4; 16]);
        }
    }
}

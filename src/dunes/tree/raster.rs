//! Marks into pixels. Wood and leaves pass through one another, so they need a depth buffer, which tiny-skia lacks.

use super::{Lighting, Tree};
use crate::dunes::maths::{least, most, noise, pixel, ramp, unit};
use crate::maths::enclose;
use crate::random::Key;
use glam::{Affine3A, IVec2, Mat3, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use tiny_skia::Pixmap;

/// Rows that one thread paints together.
const BAND: usize = 32;
/// The half-length of the smallest leaf, in pixels.
const FINEST: f32 = 1.05;
/// A leaf's width against its length.
const LEAF_WIDTH: f32 = 0.62;

/// How a tree stands in a picture.
#[derive(Clone, Copy)]
pub struct Stance {
    /// Pixels for the tree's height.
    pub scale: f32,
    /// From the tree's space to pixels right, down and away.
    pub(super) to_picture: Affine3A,
    /// The sand, as a plane in the picture's space that is positive above it.
    floor: Vec4,
}

impl Stance {
    /// `root` is in pixels. `axes` takes the tree's space to right, up and away. `slope` is the sand's, in x and z.
    pub fn new(root: Vec2, scale: f32, axes: Mat3, slope: Vec2) -> Self {
        let matrix = Mat3::from_diagonal(Vec3::new(scale, -scale, scale)) * axes;
        let up = matrix.inverse().transpose() * Vec3::new(-slope.x, 1.0, -slope.y);
        let to_picture = Affine3A::from_mat3_translation(matrix, root.extend(0.0));
        Self { scale, to_picture, floor: up.extend(-up.truncate().dot(root)) }
    }

    /// The axes for an eye that looks down at this slope.
    pub fn from_above(dip: f32) -> Mat3 {
        Mat3::from_cols(Vec3::X, Vec3::Y, Vec3::new(0.0, dip, 1.0))
    }

    pub(super) fn place(&self, point: Vec3) -> Vec3 {
        self.to_picture.transform_point3(point)
    }

    pub(super) fn is_buried(&self, place: Vec3) -> bool {
        self.floor.dot(place.extend(1.0)) < 0.0
    }
}

/// A tapering length of wood with round ends, in pixels.
pub struct Rod {
    pub ends: [Vec3; 2],
    pub radii: [f32; 2],
    /// How far along the bough each end is, for the grain of the bark.
    pub run: [f32; 2],
    pub sun: f32,
    pub colours: [Vec3; 5],
}

/// A pointed leaf, in pixels.
pub struct Dab {
    pub centre: Vec3,
    /// From the centre to the tip.
    pub axis: Vec2,
    /// The colours on either side of the midrib.
    pub halves: [[u8; 4]; 2],
}

pub struct Marks {
    pub rods: Vec<Rod>,
    pub dabs: Vec<Dab>,
    pub towards_sun: Vec3,
}

impl Rod {
    fn bounds(&self) -> [Vec2; 2] {
        let ([a, b], radius) = (self.ends.map(Vec3::truncate), self.radii[0].max(self.radii[1]) + 0.5);
        [a.min(b) - radius, a.max(b) + radius]
    }
}

impl Dab {
    fn bounds(&self) -> [Vec2; 2] {
        let reach =
            (self.axis * self.axis + (LEAF_WIDTH * self.axis.perp()) * (LEAF_WIDTH * self.axis.perp())).map(f32::sqrt);
        [self.centre.truncate() - reach, self.centre.truncate() + reach]
    }
}

/// A painted tree.
pub struct Sprite {
    /// Where its top left corner lies in the picture.
    pub corner: IVec2,
    pub pixmap: Pixmap,
    /// For each pixel, how far behind the root it lies, against the tree's height. Empty unless it was asked for.
    pub depth: Vec<f32>,
}

impl Tree<'_> {
    /// Paints as much of the tree as lies in a picture of this size.
    pub fn paint(&self, stance: &Stance, lighting: &Lighting, picture: IVec2, with_depth: bool) -> Option<Sprite> {
        if let Some(dots) = &self.species.dots {
            return dots.paint(self, stance, lighting, picture);
        }
        let marks = self.marks(stance, lighting, FINEST);
        let window = self.window(marks.bounds(), stance, picture);
        let mut sprite = marks.paint(stance, window, if stance.scale < 640.0 { 3 } else { 2 }, with_depth)?;
        let (habit, tufts) = (&self.species.habit, self.tufts().collect::<Vec<_>>());
        let spot = |key: Key| {
            let (index, tuft) = tufts[key.below(tufts.len())];
            let scatter = Vec3::from([0, 1, 2].map(|axis| key.child(axis).normal()));
            Some((stance.place(tuft.centre + scatter * (habit.words[index].size * habit.crown.1).min(0.014)), tuft.sun))
        };
        self.species
            .blooms
            .iter()
            .for_each(|bloom| bloom.paint(self.boughs[0].key, spot, stance, lighting, &mut sprite));
        Some(sprite)
    }

    /// The whole pixels of the picture that hold a box, and any flowers and fruit at its edge.
    pub(super) fn window(&self, [low, high]: [Vec2; 2], stance: &Stance, picture: IVec2) -> [Vec2; 2] {
        let margin = self.species.blooms.iter().map(|bloom| bloom.reach()).fold(0.02, f32::max) * stance.scale;
        [(low - margin).floor().max(Vec2::ZERO), (high + margin).ceil().min(picture.as_vec2())]
    }
}

impl Marks {
    /// The lowest and highest corner of the box round them.
    pub fn bounds(&self) -> [Vec2; 2] {
        enclose(self.rods.iter().flat_map(Rod::bounds).chain(self.dabs.iter().flat_map(Dab::bounds)))
    }

    /// Paints a window of the picture, with `fineness` samples each way in a pixel.
    pub fn paint(&self, stance: &Stance, window: [Vec2; 2], fineness: usize, with_depth: bool) -> Option<Sprite> {
        let corner = window[0].floor();
        let size = (window[1].ceil() - corner).as_uvec2();
        let mut pixmap = Pixmap::new(size.x, size.y)?;
        let width = size.x as usize;
        let mut dabs: Vec<Vec<&Dab>> = vec![Vec::new(); (size.y as usize).div_ceil(BAND)];
        for dab in self.dabs.iter().filter(|dab| !stance.is_buried(dab.centre)) {
            let [first, last] = dab.bounds().map(|end| (end.y - corner.y) as usize / BAND);
            dabs.iter_mut().take(last.saturating_add(1)).skip(first).for_each(|band| band.push(dab));
        }
        let bands = bytemuck::cast_slice_mut(pixmap.data_mut()).par_chunks_mut(BAND * width).zip(dabs).enumerate();
        let depth = bands.flat_map_iter(|(index, (pixels, dabs))| {
            let mut band = Band::new(corner + Vec2::Y * (index * BAND) as f32, width, pixels.len() / width, fineness);
            self.rods.iter().for_each(|rod| band.rod(rod, stance, self.towards_sun));
            dabs.iter().for_each(|dab| band.dab(dab));
            band.reduce(pixels);
            if with_depth { band.nearest(stance.scale) } else { Vec::new() }
        });
        let depth = depth.collect();
        Some(Sprite { corner: corner.as_ivec2(), pixmap, depth })
    }
}

/// The samples of a few rows.
struct Band {
    corner: Vec2,
    fineness: usize,
    width: usize,
    height: usize,
    colour: Vec<u32>,
    depth: Vec<f32>,
}

impl Band {
    fn new(corner: Vec2, width: usize, height: usize, fineness: usize) -> Self {
        let (width, height) = (width * fineness, height * fineness);
        Self { corner, fineness, width, height, colour: vec![0; width * height], depth: vec![f32::MAX; width * height] }
    }

    /// Visits the samples in a box: each one's place in the picture, its colour and its depth.
    #[inline(always)]
    fn within(&mut self, bounds: [Vec2; 2], mut visit: impl FnMut(Vec2, &mut u32, &mut f32)) {
        let [low, high] = bounds.map(|end| (end - self.corner) * self.fineness as f32 + 0.5);
        let (left, right) = ((low.x as u32 as usize).min(self.width), (high.x as u32 as usize).min(self.width));
        let step = 1.0 / self.fineness as f32;
        let origin = self.corner + Vec2::new(left as f32 + 0.5, 0.5) * step;
        for y in low.y as u32 as usize..(high.y as u32 as usize).min(self.height) {
            let span = y * self.width + left..y * self.width + right;
            for (x, (colour, depth)) in self.colour[span.clone()].iter_mut().zip(&mut self.depth[span]).enumerate() {
                visit(origin + Vec2::new(x as i32 as f32, y as i32 as f32) * step, colour, depth);
            }
        }
    }

    fn dab(&mut self, dab: &Dab) {
        let (axis, halves) = (dab.axis / dab.axis.length_squared(), dab.halves.map(u32::from_ne_bytes));
        self.within(dab.bounds(), |place, colour, depth| {
            let offset = place - dab.centre.truncate();
            let (along, across) = (axis.dot(offset), axis.perp_dot(offset));
            let shows = (across.abs() < LEAF_WIDTH * (1.0 - along * along)) & (dab.centre.z < *depth);
            *colour = std::hint::select_unpredictable(shows, halves[usize::from(across > 0.0)], *colour);
            *depth = std::hint::select_unpredictable(shows, dab.centre.z, *depth);
        });
    }

    fn rod(&mut self, rod: &Rod, stance: &Stance, towards_sun: Vec3) {
        let axis = (rod.ends[1] - rod.ends[0]).truncate();
        let (along, sideways) = (axis / most(axis.length_squared(), 1e-6), axis.perp().normalize_or_zero());
        let (thinnest, length) = (0.55 / self.fineness as f32, axis.length());
        self.within(rod.bounds(), |place, colour, depth| {
            let reach = along.dot(place - rod.ends[0].truncate());
            let t = unit(reach);
            let (core, radius) = (rod.ends[0].lerp(rod.ends[1], t), rod.radii[0] + (rod.radii[1] - rod.radii[0]) * t);
            let offset = (place - core.truncate()) / most(radius, thinnest);
            if offset.length_squared() >= 1.0 {
                return;
            }
            // The round ends only fill the gaps at a bend, so they are shaded like the shaft, and lie behind the next.
            let across = sideways.dot(offset);
            let normal = Vec3::new(across * sideways.x, -across * sideways.y, -most(1.0 - across * across, 0.0).sqrt());
            let z = core.z + normal.z * radius + 2.0 * (reach - t).abs() * length;
            if z >= *depth || stance.is_buried(place.extend(z)) {
                return;
            }
            let furrows = match unit(0.3 * radius - 0.6) {
                0.0 => 0.0,
                shown => shown * furrows(across, rod.run[0] + (rod.run[1] - rod.run[0]) * reach),
            };
            let sun = unit(normal.dot(towards_sun) + 0.2 * furrows - 0.1);
            let bounce = 0.1 * unit(-normal.x - 0.4) + 0.06 * normal.y;
            let bark = pixel(ramp(
                &rod.colours,
                0.2 + 0.1 * furrows + bounce + 0.9 * sun * sun.sqrt() * (0.35 + 0.65 * rod.sun),
            ));
            // A twig that is thinner than a sample is drawn wider and fainter.
            let (cover, behind) = (least(radius / thinnest, 1.0), colour.to_ne_bytes());
            let blend = |i: usize| (f32::from(behind[i]) + (f32::from(bark[i]) - f32::from(behind[i])) * cover) as u8;
            *colour = u32::from_ne_bytes(if cover < 1.0 { std::array::from_fn(blend) } else { bark });
            *depth = if cover < 0.5 { *depth } else { z };
        });
    }

    /// Averages the samples of each pixel.
    fn reduce(&self, pixels: &mut [[u8; 4]]) {
        let (fineness, count) = (self.fineness, (self.fineness * self.fineness) as u32);
        let share = 65536u32.div_ceil(count);
        let mut sums = vec![0u64; self.width];
        for (row, samples) in pixels.chunks_mut(self.width / fineness).zip(self.colour.chunks(self.width * fineness)) {
            // Each channel has 16 bits of a sum.
            let widen = |colour: u32| u64::from(colour & 0xFF_00FF) | u64::from(colour & 0xFF00_FF00) << 24;
            sums.fill(0);
            for line in samples.chunks(self.width) {
                sums.iter_mut().zip(line).for_each(|(sum, &colour)| *sum += widen(colour));
            }
            for (pixel, sums) in row.iter_mut().zip(sums.chunks_exact(fineness)) {
                let sum: u64 = sums.iter().sum();
                if sum != 0 {
                    let channel = |from: u32, to: u32| (((sum >> from) as u32 & 0xFFFF) * share) >> 16 << to;
                    *pixel = (channel(0, 0) | channel(32, 8) | channel(16, 16) | channel(48, 24)).to_ne_bytes();
                }
            }
        }
    }

    /// The depth of each pixel's nearest sample over `scale`, and 0 where it has none.
    fn nearest(&self, scale: f32) -> Vec<f32> {
        let (fineness, width) = (self.fineness, self.width);
        let pixel = |samples: &[f32], x: usize| {
            let own = samples.chunks(width).flat_map(|line| &line[x * fineness..][..fineness]);
            own.copied().filter(|&depth| depth < f32::MAX).reduce(f32::min).unwrap_or(0.0) / scale
        };
        let rows = self.depth.chunks(width * fineness);
        rows.flat_map(|samples| (0..width / fineness).map(move |x| pixel(samples, x))).collect()
    }
}

/// The relief of bark, from -1 to 1. `across` runs from -1 to 1 over the bough.
fn furrows(across: f32, run: f32) -> f32 {
    let round = across * (1.0 + 0.4 * across * across) + 2.0 * run;
    1.0 - 2.4 * noise(4.0 * round, 26.0 * run).abs().min(0.7) + 0.4 * noise(11.0 * round, 130.0 * run)
}

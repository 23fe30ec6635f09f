//! Which pixels of a picture are its subject.

use super::paper::Paper;
use crate::organ::Texture;
use glam::{Affine2, IVec2, UVec2, Vec2, Vec3};
use image::{DynamicImage, RgbaImage};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::sync::LazyLock;

/// A picture at its working size. Places in it are in pixels from its top left corner.
pub struct Matte {
    picture: RgbaImage,
    /// For each pixel, above 0 if it is of the subject.
    field: Vec<f32>,
    /// None if the background is transparent.
    paper: Option<Paper>,
}

/// A larger picture is reduced to no more than this side.
const WORKING_SIDE: u32 = 1600;
/// A picture has a transparent background if this share of it is clear.
const CLEAR: f32 = 0.005;
/// Added to each level before its logarithm is taken, so that noise in the dark is no change of colour.
const FLARE: f32 = 40.0;
/// Paper is sampled at so many places along each side.
const SAMPLES: u32 = 64;
/// The subject's edge is where the difference from the paper is this share of its usual one, within these limits.
const EDGE: f32 = 0.45;
const THRESHOLDS: [f32; 2] = [0.05, 0.2];
/// Where there is no hue to go by, pale veins differ little from the paper, so the threshold is this share of that.
const GREY: f32 = 0.35;
/// Within this share of the picture's side from the edge, a colour may hold some of the background's.
const FRINGE: f32 = 0.0015;

impl Matte {
    pub fn new(picture: DynamicImage, threshold: Option<f32>) -> Self {
        let mut matte = Self { picture: reduced(picture), field: Vec::new(), paper: None };
        let alphas = matte.picture.pixels().map(|pixel| f32::from(pixel[3]) / 255.0 - 0.5);
        if alphas.clone().filter(|&alpha| alpha < 0.0).count() as f32 > CLEAR * alphas.len() as f32 {
            matte.field = alphas.collect();
            return matte;
        }
        let size = matte.size();
        let pixel =
            |index: u32| ((UVec2::new(index % SAMPLES, index / SAMPLES) * (size - 1)) / (SAMPLES - 1)).as_ivec2();
        let samples: Vec<_> = (0..SAMPLES * SAMPLES).map(|index| matte.sample(pixel(index))).collect();
        let paper = Paper::fit(&samples);
        let differences = samples.iter().map(|&(place, colour)| paper.difference(place, colour));
        let threshold = threshold.unwrap_or_else(|| {
            let mut unlike: Vec<f32> = differences.filter(|&difference| difference > THRESHOLDS[0]).collect();
            unlike.sort_by(f32::total_cmp);
            let usual = unlike.get(unlike.len() * 3 / 4).map_or(f32::MAX, |usual| EDGE * usual);
            let is_grey = samples.iter().all(|(_, colour)| colour.min_element() == colour.max_element());
            usual.clamp(THRESHOLDS[0], THRESHOLDS[1]) * if is_grey { GREY } else { 1.0 }
        });
        let differences = matte.each(|pixel| {
            let (place, colour) = matte.sample(pixel);
            paper.difference(place, colour) - threshold
        });
        // A mean of nine takes out the noise of a sensor or of JPEG.
        let near = |pixel: IVec2, k| {
            differences[matte.index((pixel + IVec2::new(k % 3, k / 3) - 1).clamp(IVec2::ZERO, size.as_ivec2() - 1))]
        };
        let field = matte.each(|pixel| (0..9).map(|k| near(pixel, k)).sum());
        Self { field, paper: Some(paper), ..matte }
    }

    pub fn size(&self) -> UVec2 {
        self.picture.dimensions().into()
    }

    /// Above 0 for a pixel of the subject. Everything beyond the picture is background.
    pub fn field(&self, pixel: IVec2) -> f32 {
        let within = pixel.min_element() >= 0 && pixel.as_uvec2().cmplt(self.size()).all();
        if within { self.field[self.index(pixel)] } else { -0.5 }
    }

    /// The subject's colours within a box, evenly lit, and the way from a place in the picture to one in the texture.
    /// Its colours run on past its edge, so that no mesh or filter shows the background.
    pub fn texture(&self, [low, high]: [Vec2; 2]) -> (Texture, Affine2) {
        let fringe = (FRINGE * self.size().max_element() as f32).ceil() as i32;
        let first = (low.as_ivec2() - fringe).max(IVec2::ZERO);
        let size = (high.as_ivec2() + fringe + 1).min(self.size().as_ivec2()) - first;
        let corners = [first, first + size * IVec2::X, first + size * IVec2::Y, first + size];
        let light = |pixel| self.paper.as_ref().map_or(0.0, |paper| paper.at(self.place(pixel)).element_sum() / 3.0);
        let brightest = corners.map(light).into_iter().fold(f32::MIN, f32::max);
        let pixels = || (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
        let is_deep =
            |at: IVec2, depth| (0..9).all(|k| self.field(first + at + (IVec2::new(k % 3, k / 3) - 1) * depth) > 0.0);
        let depth = if pixels().any(|at| is_deep(at, fringe)) { fringe } else { 0 };
        let mut pending: VecDeque<IVec2> = pixels().filter(|&at| is_deep(at, depth)).collect();

        let index = |at: IVec2| (at.y * size.x + at.x) as usize;
        let mut colours = vec![None; size.element_product() as usize];
        for &at in &pending {
            let (gain, [r, g, b, _]) = (libm::expf(brightest - light(first + at)), self.colour(first + at));
            colours[index(at)] = Some([r, g, b].map(|level| (f32::from(level) * gain + 0.5) as u8));
        }
        while let Some(at) = pending.pop_front() {
            for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step) {
                if next.min_element() >= 0 && next.cmplt(size).all() && colours[index(next)].is_none() {
                    colours[index(next)] = colours[index(at)];
                    pending.push_back(next);
                }
            }
        }
        let texel = |x, y| image::Rgb(colours[index(UVec2::new(x, y).as_ivec2())].unwrap_or_default());
        let to_texture = Affine2::from_scale(size.as_vec2().recip()) * Affine2::from_translation(-first.as_vec2());
        (Texture::from_fn(size.x as u32, size.y as u32, texel), to_texture)
    }

    fn index(&self, pixel: IVec2) -> usize {
        pixel.y as usize * self.picture.width() as usize + pixel.x as usize
    }

    fn each(&self, value: impl Fn(IVec2) -> f32 + Sync) -> Vec<f32> {
        let IVec2 { x: width, y: height } = self.size().as_ivec2();
        (0..width * height).into_par_iter().map(|index| value(IVec2::new(index % width, index / width))).collect()
    }

    fn colour(&self, pixel: IVec2) -> [u8; 4] {
        self.picture.get_pixel(pixel.x as u32, pixel.y as u32).0
    }

    fn place(&self, pixel: IVec2) -> Vec2 {
        (2 * pixel + 1).as_vec2() / self.size().as_vec2() - 1.0
    }

    /// A pixel's place and colour, as [`Paper`] takes them.
    fn sample(&self, pixel: IVec2) -> (Vec2, Vec3) {
        static LOGS: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|level| libm::logf(level as f32 + FLARE)));
        let [r, g, b, _] = self.colour(pixel).map(|level| LOGS[usize::from(level)]);
        (self.place(pixel), Vec3::new(r, g, b))
    }
}

/// The picture at its working size, by the mean of whole blocks of pixels. A clear pixel's colour does not count.
fn reduced(picture: DynamicImage) -> RgbaImage {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let block = width.max(height).div_ceil(WORKING_SIDE as usize);
    if block == 1 {
        return picture.into_rgba8();
    }
    let (channels, levels) = match picture.color().has_alpha() {
        true => (4, picture.into_rgba8().into_raw()),
        false => (3, picture.into_rgb8().into_raw()),
    };
    let mut small = RgbaImage::new(width.div_ceil(block) as u32, height.div_ceil(block) as u32);
    let bands = small.par_chunks_mut(4 * width.div_ceil(block)).zip(levels.par_chunks(channels * width * block));
    bands.for_each(|(out, band)| {
        let mut sums = vec![[0u64; 5]; out.len() / 4];
        for blocks in band.chunks(channels * width).map(|row| row.chunks(channels * block)) {
            for (sum, pixels) in sums.iter_mut().zip(blocks) {
                for pixel in pixels.chunks_exact(channels) {
                    let alpha = u64::from(pixel.get(3).copied().unwrap_or(255));
                    (0..3).for_each(|channel| sum[channel] += alpha * u64::from(pixel[channel]));
                    (sum[3], sum[4]) = (sum[3] + alpha, sum[4] + 1);
                }
            }
        }
        for (out, [r, g, b, alpha, count]) in out.as_chunks_mut().0.iter_mut().zip(sums) {
            let [r, g, b] = [r, g, b].map(|sum| (sum / alpha.max(1)) as u8);
            *out = [r, g, b, (alpha / count) as u8];
        }
    });
    small
}

//! Lines as pixels. A pixel keeps the greatest cover that any line gives it, so joins and overlaps leave no blots.

use super::sheet::{Place, Sheet};
use super::turtle::{Line, Paper};
use crate::frame::polyline;
use crate::frame::{Frame, Labels};
use glam::{DVec2, Vec2};
use tiny_skia::{Color, FillRule, Paint, Pixmap, Transform};

/// Pixels of a row that are worked out together.
const LANES: usize = 4;

/// One figure's lines and polygons, being drawn.
struct Layer<'a> {
    place: &'a Place<'a>,
    size: [usize; 2],
    /// From 0 to 1. Each row has [`LANES`] to spare at its end.
    cover: Vec<f32>,
    /// Empty for as long as every line has had the first colour.
    inks: Vec<[u8; 4]>,
    /// Polygons lie under the lines.
    fills: Option<Pixmap>,
}

impl Sheet<'_> {
    /// The picture. A pixel's id counts the figures.
    pub fn draw(&self) -> Frame {
        let (canvas, [width, height]) =
            (self.canvas, [self.canvas.width, self.canvas.height].map(|side| side as usize));
        let mut colour = vec![self.paper; canvas.area()];
        let mut ids = vec![0; if canvas.labels { canvas.area() } else { 0 }];
        for (place, id) in self.places.iter().zip(1..) {
            let cover = vec![0.0; (width + LANES) * height];
            let mut layer = Layer { place, size: [width, height], cover, inks: Vec::new(), fills: None };
            place.figure.draw(&mut layer);
            let mut lay = |pixel: usize, ink: [u8; 4], cover: f32| {
                colour[pixel] = over(ink, cover, colour[pixel]);
                // The thinnest lines cover no pixel by half, and must still be labelled.
                ids.get_mut(pixel).filter(|_| cover >= 0.3).into_iter().for_each(|label| *label = id);
            };
            let fills = layer.fills.map(|fills| Frame::from(fills).colour).unwrap_or_default();
            for (pixel, &[r, g, b, alpha]) in fills.iter().enumerate().filter(|(_, fill)| fill[3] > 0) {
                lay(pixel, [r, g, b, 255], f32::from(alpha) / 255.0);
            }
            for (y, row) in layer.cover.chunks_exact(width + LANES).enumerate() {
                for (x, &cover) in row[..width].iter().enumerate().filter(|(_, cover)| **cover > 0.0) {
                    lay(y * width + x, *layer.inks.get(y * (width + LANES) + x).unwrap_or(&place.colours[0]), cover);
                }
            }
        }
        let labels = canvas.labels.then(|| Labels { ids, depth: vec![0.0; canvas.area()] });
        Frame { width: canvas.width, height: canvas.height, colour, labels, camera: None }
    }
}

/// One colour over another, neither premultiplied.
#[inline]
fn over(ink: [u8; 4], cover: f32, under: [u8; 4]) -> [u8; 4] {
    let top = cover * f32::from(ink[3]) / 255.0;
    let alpha = top + (1.0 - top) * f32::from(under[3]) / 255.0;
    let [r, g, b, _] = mix(under, ink, top / alpha.max(1e-6));
    [r, g, b, (alpha * 255.0 + 0.5) as u8]
}

#[inline]
fn mix(from: [u8; 4], to: [u8; 4], share: f32) -> [u8; 4] {
    std::array::from_fn(|c| (f32::from(from[c]) + (f32::from(to[c]) - f32::from(from[c])) * share + 0.5) as u8)
}

/// A line with round ends, in pixels.
struct Capsule {
    start: Vec2,
    chord: Vec2,
    /// The chord over its squared length.
    along: Vec2,
    /// How far from its middle a pixel's centre can be and have any cover.
    reach: f32,
    /// The cover at its middle.
    most: f32,
}

impl Capsule {
    #[inline(always)]
    fn cover(&self, x: usize, y: usize) -> [f32; LANES] {
        let clamp = |value: f32, high: f32| {
            if value > high {
                high
            } else if value > 0.0 {
                value
            } else {
                0.0
            }
        };
        let from = Vec2::new(x as i32 as f32, y as i32 as f32) + 0.5 - self.start;
        std::array::from_fn(|lane| {
            let offset = from + Vec2::X * lane as f32;
            let nearest = self.chord * clamp(offset.dot(self.along), 1.0);
            clamp(self.reach - (offset - nearest).length(), self.most)
        })
    }

    /// The least and greatest x of its centre line within reach of a row.
    #[inline(always)]
    fn across(&self, y: usize) -> [f32; 2] {
        let [a, b] = match self.chord.y.abs() > 2.0 {
            true => [-self.reach, self.reach].map(|side| (y as f32 + 0.5 + side - self.start.y) / self.chord.y),
            false => return [self.start.x + self.chord.x.min(0.0), self.start.x + self.chord.x.max(0.0)],
        }
        .map(|share| self.start.x + self.chord.x * share.clamp(0.0, 1.0));
        [a.min(b), a.max(b)]
    }
}

impl Paper for Layer<'_> {
    #[inline]
    fn line(&mut self, line: &Line) {
        let ([start, end], width) = (line.ends.map(|end| self.place.pixel(end)), self.place.width(line.style.width));
        let (chord, reach) = (end - start, width / 2.0 + 0.5);
        let capsule =
            Capsule { start, chord, along: chord / (chord.length_squared() + 1e-12), reach, most: width.min(1.0) };
        if line.style.colour != 0 && self.inks.is_empty() {
            self.inks = vec![self.place.colours[0]; self.cover.len()];
        }
        // The pixels whose centres are within reach of a stretch.
        let within = |[low, high]: [f32; 2], side: usize| {
            (low - reach + 0.5) as u32 as usize..side.min((high + reach + 0.5) as u32 as usize)
        };
        for y in within([start.y.min(end.y), start.y.max(end.y)], self.size[1]) {
            let mut columns = within(capsule.across(y), self.size[0]);
            while columns.start < columns.end {
                let (at, fresh) = (y * (self.size[0] + LANES) + columns.start, capsule.cover(columns.start, y));
                let cover: &mut [f32; LANES] = self.cover[at..].first_chunk_mut().expect("a row has lanes to spare");
                *cover = std::array::from_fn(|lane| if fresh[lane] > cover[lane] { fresh[lane] } else { cover[lane] });
                if !self.inks.is_empty() {
                    for ((ink, fresh), cover) in self.inks[at..].iter_mut().zip(fresh).zip(*cover) {
                        *ink = mix(*ink, self.place.colours[line.style.colour], fresh / cover.max(1e-6));
                    }
                }
                columns.start += LANES;
            }
        }
    }

    fn polygon(&mut self, corners: &[DVec2], colour: usize) {
        let path = polyline(corners.iter().map(|&corner| self.place.pixel(corner)));
        let ([width, height], [r, g, b, alpha]) = (self.size.map(|side| side as u32), self.place.colours[colour]);
        let fills =
            self.fills.get_or_insert_with(|| Pixmap::new(width, height).expect("a canvas is within the limits"));
        let mut paint = Paint::default();
        paint.set_color(Color::from_rgba8(r, g, b, alpha));
        if let Some(path) = path.finish() {
            fills.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
}

//! The paper's own dunes: sine curves of shifting phase, drawn as lines, under small trees of points.

use super::layers::{Cutout, Layers};
use super::maths::sine;
use super::palette::GOLDEN;
use super::pen::{color, fill_behind};
use super::planting::Layout;
use super::settings::{Settings, Stock};
use super::tree::{Lighting, Stance};
use crate::frame::colour::rgb;
use crate::frame::polyline;
use crate::frame::{Canvas, Frame};
use glam::{Mat3, Vec2, Vec3};
use tiny_skia::{Paint, PixmapMut, Stroke, Transform};

/// Lengths are in units of the picture's height. The curves are 2 pixels apart in a picture 540 high.
const GAP: f32 = 2.0 / 540.0;
const WAVELENGTH: f32 = 1.5;
const AMPLITUDE: f32 = 0.1;
/// The turns by which the phase shifts as the curves go down the picture.
const SHIFT: f32 = 1.6;
/// The levels of the first curve, and of the one in the middle of the planted slope.
const FIRST: f32 = 0.36;
const PLANTED: f32 = 0.6;
/// A tenth of the height of a tree that fills the picture.
const TREE: f32 = 0.1;
const SAND: Vec3 = rgb(0xc08c34);

/// The family of curves. Each is named by its level: how far down the picture its middle line lies.
struct Curves {
    wavelength: f32,
    amplitude: f32,
    /// The phase at the middle of the planted slope.
    phase: f32,
}

impl Curves {
    /// The point of a curve at a phase. From -1/4 to 1/4 it runs down the slope that faces the wind.
    fn point(&self, level: f32, phase: f32) -> Vec2 {
        Vec2::new((phase - self.phase_at(level, 0.0)) * self.wavelength, level + self.amplitude * sine(phase))
    }

    fn phase_at(&self, level: f32, x: f32) -> f32 {
        self.phase + SHIFT * (level - PLANTED) + x / self.wavelength
    }

    /// Draws the curves `gap` pixels apart.
    fn stroke(&self, sheet: &mut PixmapMut, gap: f32) {
        let picture = Vec2::new(sheet.width() as f32, sheet.height() as f32);
        let mut pen = Paint::default();
        pen.set_color(color(SAND, 1.0));
        let stroke = Stroke { width: (0.25 * GAP * picture.y).max(0.7), ..Stroke::default() };
        let aspect = picture.x / picture.y;
        let corners = (80.0 * aspect / self.wavelength).min(picture.x) as usize + 1;
        for level in
            (0..).map(|curve| FIRST + curve as f32 * gap / picture.y).take_while(|level| *level < 1.0 + self.amplitude)
        {
            let across = (0..=corners).map(|corner| (corner as f32 / corners as f32 - 0.5) * aspect);
            if let Some(path) =
                polyline(across.map(|x| in_pixels(self.point(level, self.phase_at(level, x)), picture))).finish()
            {
                sheet.stroke_path(&path, &pen, &stroke, Transform::identity(), None);
            }
        }
    }
}

pub fn draw(stock: &Stock, settings: &Settings, canvas: Canvas) -> Frame {
    let (land, picture) = (&settings.land, Vec2::new(canvas.width as f32, canvas.height as f32));
    let aspect = picture.x / picture.y;
    let curves = Curves {
        wavelength: (WAVELENGTH * land.key.child(0).between(0.9, 1.1)).min(1.1 * aspect),
        amplitude: AMPLITUDE * land.height * aspect.min(1.0),
        phase: land.key.child(1).between(-0.05, 0.05),
    };
    let mut layers = Layers::clear(canvas);
    layers.paint(|band, _| fill_behind(band, settings.background.unwrap_or_default()));
    curves.stroke(&mut layers.sheet(), (GAP * picture.y).max(2.0) / land.density);

    let mut roots: Vec<_> = (0..settings.trees).map(|index| (index, root(&curves, settings, index, aspect))).collect();
    roots.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
    let lighting = Lighting::new(&GOLDEN, settings.sun, 0.0);
    for (index, root) in roots {
        let scale = TREE * stock.size(index) * picture.min_element();
        let stance = Stance::new(in_pixels(root, picture), scale, Mat3::IDENTITY, Vec2::ZERO);
        let sprite = stock.grow(index).paint(&stance, &lighting, picture.as_ivec2(), false);
        layers.add(sprite.map(|sprite| Cutout::flat(sprite, index)).as_slice());
    }
    layers.finish(settings.mirrored)
}

fn in_pixels(point: Vec2, picture: Vec2) -> Vec2 {
    Vec2::new(0.5 * picture.x, 0.0) + point * picture.y
}

/// Where a tree stands: in one of two rows on the slope, of as many as fill it for a grove, or anywhere.
fn root(curves: &Curves, settings: &Settings, index: usize, aspect: f32) -> Vec2 {
    let (rows, depth) = match settings.land.layout {
        Layout::Scattered => {
            let key = settings.land.key.named("paper").child(index as u64);
            let level = key.child(0).between(FIRST + 0.04, 0.86);
            return curves.point(level, curves.phase_at(level, key.child(1).between(-0.45, 0.45) * aspect));
        }
        Layout::Grove => ((settings.trees as f32 / 2.0).sqrt().ceil() as usize, 0.24),
        _ => (2, 0.16),
    };
    let (row, place) = (index % rows, index / rows);
    let along = (place as f32 + 0.25 + 0.5 * (row % 2) as f32) / settings.trees.div_ceil(rows) as f32;
    curves.point(PLANTED + depth * ((row as f32 + 0.5) / rows as f32 - 0.5), 0.46 * (along - 0.5))
}

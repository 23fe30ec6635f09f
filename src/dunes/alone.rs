//! Painted trees with no scene, side by side before a plain backdrop.

use super::layers::{Cutout, Layers};
use super::maths::{mix, ramp};
use super::palette::Hour;
use super::pen::{color, fill_behind, pool, wash};
use super::settings::{Settings, Stock};
use super::tree::{Lighting, Stance};
use crate::frame::{Canvas, Frame};
use glam::{IVec2, Vec2};
use tiny_skia::PixmapMut;

/// How far down the picture the roots and the horizon lie.
const ROOTS: f32 = 0.93;
const HORIZON: f32 = 0.86;
/// The least room that a tree has to either side and above, against its height. It is more than most need, so that the
/// framing seldom changes with the wind.
const ROOM: Vec2 = Vec2::new(0.62, 1.1);
/// How far leaves reach beyond the middles of their tufts: this share of the height, and again of the way across.
const FRINGE: f32 = 0.07;

/// The shade of the crown and of the trunk: how far left of the root, its radii, and its strength.
const POOLS: [(f32, Vec2, f32); 2] = [(0.3, Vec2::new(0.6, 0.035), 0.55), (0.06, Vec2::new(0.14, 0.014), 0.6)];

pub fn draw(stock: &Stock, settings: &Settings, canvas: Canvas) -> Frame {
    let picture = IVec2::new(canvas.width as i32, canvas.height as i32);
    let plot = picture.as_vec2() / Vec2::new(stock.kinds() as f32, 1.0);
    let lighting = Lighting::new(&settings.hour, settings.sun, 0.0);
    let (mut trees, mut feet) = (Vec::new(), Vec::new());
    for index in 0..stock.kinds() {
        let mut tree = stock.grow(index);
        tree.light(lighting.towards_sun, |_| 1.0);
        let room = tree.tufts().fold(ROOM, |room, (_, tuft)| {
            room.max(tuft.centre.truncate().abs() * Vec2::new(1.0 + FRINGE, 1.0) + FRINGE)
        });
        let scale = (plot * Vec2::new(0.49, ROOTS - 0.02) / room).min_element();
        let place = if settings.mirrored { stock.kinds() - 1 - index } else { index };
        let root = plot * Vec2::new(place as f32 + 0.5, ROOTS);
        let stance = Stance::new(root, scale, Stance::from_above(0.12), Vec2::ZERO);
        let sprite = tree.paint(&stance, &lighting, picture, false);
        trees.extend(sprite.map(|sprite| Cutout::flat(sprite, index)));
        feet.push((root, scale));
    }
    let mut layers = Layers::clear(canvas);
    layers.paint(|band, top| match settings.background {
        Some(colour) => fill_behind(band, colour),
        None => backdrop(band, top as f32, plot.y, &settings.hour, &feet),
    });
    layers.add(&trees);
    layers.finish(settings.mirrored)
}

/// A pale sky over level sand, with a pool of shade at each foot.
fn backdrop(band: &mut PixmapMut, top: f32, height: f32, hour: &Hour, feet: &[(Vec2, f32)]) {
    let sand = ramp(&hour.sand, 0.68);
    let sky = [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| (t * HORIZON, ramp(&hour.sky, 0.2 + t * (0.5 + 0.3 * t))));
    let ground = [(HORIZON + 0.004, mix(sand, hour.haze, 0.6)), (ROOTS, sand), (1.0, ramp(&hour.sand, 0.55))];
    wash(band, -top, height, sky.into_iter().chain(ground).map(|(down, colour)| (down, color(colour, 1.0))));
    for &(root, scale) in feet {
        for (left, radii, alpha) in POOLS {
            let stops = [(0.0, 1.0), (0.5, 0.7), (1.0, 0.0)].map(|(t, share)| (t, color(hour.shade[1], share * alpha)));
            pool(band, root - Vec2::new(left * scale, top), radii * scale, stops);
        }
    }
}
